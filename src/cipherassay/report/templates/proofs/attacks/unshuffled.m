function guess = unshuffled(c, read, width, tries)
  % Encrypt shuffles of the target's symbols until each position has a history of its own, and match those up.
  % They have the secret's sum and histogram, so they are moved as it was, even if the shuffle depends on those.
  joined = @(symbols) (2 .^ (0:width:7) * reshape(symbols, 8 / width, []))';
  symbols = read(c.target);
  [guess, count, planes] = deal([], numel(symbols), reshape(symbols, [], c.shape(1)));
  histories = zeros(2 * count, 1);  % of the places in the image, and then of those in the ciphertext
  alike = max(arrayfun(@(plane) clustering(planes(:, plane)), 1:c.shape(1)));
  for n = 1:min(100, ceil((2 * log2(count) + 10) / -log2(min(alike, 0.99))))
    for attempt = 1:tries + 1
      if attempt > tries, return; end
      sent = planes(random_order(size(planes, 1)), :);
      seen = read(c.encrypt(joined(sent)));
      if isequal(sort(seen), sort(symbols)), break; end
    end
    [~, ~, histories] = unique(256 * histories(:) + [sent(:); seen]);
  end
  [~, from] = sort(histories(1:count));
  [~, to] = sort(histories(count + 1:end));
  guess(from) = symbols(to);
  guess = joined(guess);
end

function chance = clustering(values)
  % Return the chance that two of the values are equal.
  counts = accumarray(values + 1, 1);
  chance = counts' * (counts - 1) / (numel(values) * (numel(values) - 1));
end
