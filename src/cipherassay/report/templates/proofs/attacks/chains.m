function previous = chain_scans(shape)
  % List the scans in which each pixel may have been combined with the one before it. A column gives each pixel's
  % predecessor, or 0. The first has no chain; the others go by rows, columns or colours, in both directions.
  scans = [3, 2, 1, 0; 2, 3, 1, 0; 3, 2, 1, 2; 2, 3, 1, 2];  % the axes, fastest first, and how many restart the chain
  if shape(1) > 1
    scans = [scans; 3, 2, 1, 1; 2, 3, 1, 1; 1, 3, 2, 0; 1, 3, 2, 1; 3, 1, 2, 0; 1, 2, 3, 0];
  end
  previous = zeros(prod(shape), 1 + 2 * size(scans, 1));
  for n = 1:size(scans, 1)
    places = permute(reshape(1:prod(shape), fliplr(shape)), 4 - scans(n, 1:3));
    lines = reshape(places, prod(shape(scans(n, 1:3 - scans(n, 4)))), []);
    previous(lines(2:end, :), 2 * n) = reshape(lines(1:end - 1, :), [], 1);
    previous(lines(1:end - 1, :), 2 * n + 1) = reshape(lines(2:end, :), [], 1);
  end
end

function bytes = unchained(bytes, previous, undo)
  padded = [0; bytes];
  bytes = mod(undo(bytes, padded(previous + 1)), 256);
end

function order = random_order(count)
  [~, order] = sort(uniform(count));
end
