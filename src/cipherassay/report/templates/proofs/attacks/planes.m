function guess = plane_by_plane(c, solve)
  % Guess, encrypt and correct, from the lowest plane up. Carries run upwards, so one linear map governs every plane.
  guess = random_bytes(c.size);
  for plane = 1:8
    wrong = double(bitget(bitxor(c.encrypt(guess), c.target), plane));
    guess = bitxor(guess, 2^(plane - 1) * solve(wrong));
  end
end

function solve = learnt_inverse(encrypt, count, pixels, width)
  % Return a function from a change of the ciphertext's low bits to the change of these pixels that causes it.
  base = random_bytes(count);
  origin = encrypt(base);
  known = [];  % each column has an effect above its cause, in packed bits
  for pixel = pixels'
    for bit = 2 .^ (0:width - 1)
      cause = bit * ((1:count)' == pixel);
      known = [known, [packed(bitxor(encrypt(bitxor(base, cause)), origin), width); packed(cause, width)]];
    end
  end
  height = numel(packed(origin, width));
  [words, masks] = deal(ones(size(known, 2), 1), zeros(size(known, 2), 1, 'uint32'));
  for n = 1:size(known, 2)  % Gauss and Jordan's elimination
    for word = find(known(1:height, n), 1)'
      [words(n), masks(n)] = deal(word, 2^floor(log2(double(known(word, n)))));
      others = setdiff(find(bitand(known(word, :), masks(n))), n);
      known(:, others) = bitxor(known(:, others), repmat(known(:, n), 1, numel(others)));
    end
  end
  solve = @(effect) cause_of(packed(effect, width), known(height + 1:end, :), words, masks, count, width);
end

function cause = cause_of(effect, causes, words, masks, count, width)
  total = zeros(size(causes, 1), 1, 'uint32');
  for n = find(bitand(effect(words), masks))'
    total = bitxor(total, causes(:, n));
  end
  cause = mod(floor(double(total') ./ 2 .^ (0:width:31)'), 2^width);
  cause = reshape(cause(1:count), [], 1);
end

function words = packed(bytes, width)
  % Pack the low bits of each byte into words of 32 bits.
  padded = [mod(bytes, 2^width); zeros(mod(-numel(bytes), 32), 1)];
  words = uint32(2 .^ (0:width:31) * reshape(padded, 32 / width, []))';
end
