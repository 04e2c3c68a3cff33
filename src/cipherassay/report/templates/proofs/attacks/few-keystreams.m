function guess = attack(c)
  % Find a nearly flat image with the target's keystream, where the image's sum or a short hash chooses that.
  guess = [];
  chain = common_chain(c);
  if isempty(chain), return; end
  ask = @(total) chain(c.encrypt(nearly_flat(c, total)));
  [target, middle] = deal(chain(c.target), 128 * c.size);
  likeness = @(a, b) [clustering(bitxor(a, b)), clustering(mod(a - b, 256))];
  varies = any(arrayfun(@(n) max(likeness(ask(n * c.size + n), ask(middle + 1))), 100:7:160) < 0.5);
  for step = 0:32767 * varies
    total = middle + ceil(step / 2) * (-1)^step;
    masks = ask(total);
    [left, best] = max(likeness(target, masks));
    if left > 1.7 / 256, break; end  % what is left has a picture's histogram
  end
  for attempt = 1:4096 * (left > 1.7 / 256)
    other = ask(total);
    if mean(other == masks(:, 1)) > 0.5, masks = [masks, other]; end
    if size(masks, 2) == 5
      [mask, level] = deal(median(masks, 2), round(total / c.size));
      readers = {@(bytes) bitxor(bitxor(chain(bytes), mask), level), @(bytes) mod(chain(bytes) - mask + level, 256)};
      guess = unshuffled(c, readers{best}, 8, 4096);
      return
    end
  end
end

function chain = common_chain(c)
  % Return a function that undoes the cipher's chain, if then two of 100 images with one sum share a keystream.
  crowd = cell2mat(arrayfun(@(n) c.encrypt(nearly_flat(c, 128 * c.size + 1)), 1:100, 'UniformOutput', false));
  previous = chain_scans(c.target_shape);
  for candidate = {1, 2, 2; @bitxor, @bitxor, @minus}
    chain = @(bytes) unchained(bytes, previous(:, candidate{1}), candidate{2});
    peeled = crowd;
    for n = 1:100
      peeled(:, n) = chain(crowd(:, n));
      if any(mean(peeled(:, 1:n - 1) == peeled(:, n), 1) > 0.9), return; end
    end
  end
  chain = [];
end

function bytes = nearly_flat(c, total)
  % Return an image with this sum, in which all but a few random pixels have one level.
  level = round(total / c.size);
  rest = total - level * c.size;
  changes = [32, -32, sign(rest) * min(48, abs(rest):-48:1)];
  [bytes, order] = deal(repmat(level, c.size, 1), random_order(c.size));
  bytes(order(1:numel(changes))) = level + changes;
end
