function guess = attack(c)
  % Undo a chain, and read each position's table from flat images, for symbols of 8, 4, 2 or 1 bits.
  [guess, white] = deal([], repmat(255, c.size, 1));
  [a, b] = deal(c.encrypt(white), c.encrypt(white - (random_order(c.size) <= 5)));
  for undo = {@bitxor, @minus}
    for previous = chain_scans(c.target_shape)
      peel = @(bytes) unchained(bytes, previous, undo{1});
      if nnz(peel(a) ~= peel(b)) > 5, continue; end
      for width = [8, 4, 2, 1]
        read = table_reader(c, @(bytes) symbols_of(peel(bytes), width), width);
        if ~isempty(read), guess = unshuffled(c, read, width, 1); end
        if ~isempty(guess) && isequal(c.encrypt(guess), c.target), return; end
      end
      return
    end
  end
end

function read = table_reader(c, split, width)
  % Return a function from a ciphertext to its image's symbols, in their shuffled order, or [] without such tables.
  flat = @(symbol) split(c.encrypt(repmat(symbol * 255 / (2^width - 1), c.size, 1)));
  [read, count, zero] = deal([], c.size * 8 / width, flat(0));
  live = zero ~= flat(1);  % a ciphertext may have a border
  if nnz(live) ~= count, return; end
  inverse = zeros(count, 2^width, 'uint8');
  entries = @(symbols) (1:count)' + count * symbols(live);
  for symbol = 1:2^width - 1
    answer = flat(symbol);
    if any(answer(live) == zero(live)), return; end
    inverse(entries(answer)) = symbol;
  end
  read = @(ciphertext) double(inverse(entries(split(ciphertext))));
end

function symbols = symbols_of(bytes, width)
  symbols = reshape(mod(floor(bytes' ./ 2 .^ (0:width:7)'), 2^width), [], 1);
end
