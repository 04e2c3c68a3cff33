// Drives an emitted core from beats.hex and prints every output beat, with pauses from stalls.hex.
module bench;
  parameter BEATS = 1, OUTPUTS = 1, STALLS = 1;

  reg [134:0] beats[0:BEATS-1];
  reg [7:0] stalls[0:STALLS-1];
  reg clk = 0, rst = 1, held = 0;
  integer cycle = 0, sent = 0, received = 0;

  wire [7:0] stall = stalls[cycle%STALLS];
  wire in_valid = !rst && sent < BEATS && (held || stall[1:0] != 3);
  wire out_ready = stall[3:2] != 3;
  wire [134:0] beat = in_valid ? beats[sent] : 0;
  wire in_ready, out_valid, out_tag, out_authentic;
  wire [3:0] out_empty;
  wire [127:0] out_data;

  aes_gcm core (
      .clk(clk), .rst(rst),
      .in_valid(in_valid), .in_ready(in_ready), .in_kind(beat[134:132]), .in_empty(beat[131:128]), .in_data(beat[127:0]),
      .out_valid(out_valid), .out_ready(out_ready), .out_tag(out_tag), .out_authentic(out_authentic),
      .out_empty(out_empty), .out_data(out_data)
  );

  initial begin
    $readmemh("beats.hex", beats);
    $readmemh("stalls.hex", stalls);
  end

  always #1 clk = !clk;

  always @(posedge clk) begin
    rst <= 0;
    if (!rst) cycle <= cycle + 1;
    held <= in_valid && !in_ready;
    if (in_valid && in_ready) sent <= sent + 1;
    if (out_valid && out_ready) begin
      $display("%h %h %h %h %h", cycle, out_tag, out_authentic, out_empty, out_data);
      received <= received + 1;
    end
    if (received == OUTPUTS || cycle > 100 * BEATS) $finish;
  end
endmodule
