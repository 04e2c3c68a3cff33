function guess = attack(c)
  % Learn which places each pixel changes. Then solve each pixel that is the only unknown of some place.
  guess = random_bytes(c.size);
  origin = c.encrypt(guess);
  changes = false(numel(origin), c.size);
  for pixel = 1:c.size
    for flips = [1, 150, 255]
      changes(:, pixel) = changes(:, pixel) | c.encrypt(bitxor(guess, flips * ((1:c.size)' == pixel))) ~= origin;
    end
  end
  [x, y, z] = ind2sub(fliplr(c.shape), (1:c.size)');
  [causes, distances] = deal(sum(changes, 2), inf(c.size, 1));
  while any(causes == 1)
    places = find(causes == 1);
    [~, owners] = max(changes(places, :), [], 2);
    for step = 1:256  % outwards from the guess: +1, -1, +2 and so on
      answer = c.encrypt(guess);
      wrong = unique(owners(answer(places) ~= c.target(places)));
      if isempty(wrong), break; end
      guess(wrong) = mod(guess(wrong) - step * (-1)^step, 256);
    end
    if ~isempty(wrong), return; end
    solved = unique(owners)';
    distances(solved) = 0;
    for pixel = solved  % in a picture, a pixel is most likely to resemble the nearest one that is known
      apart = (x - x(pixel)) .^ 2 + (y - y(pixel)) .^ 2 + (z - z(pixel)) .^ 2;
      guess(apart < distances) = guess(pixel);
      distances = min(distances, apart);
    end
    causes = causes - sum(changes(:, solved), 2);
    changes(:, solved) = false;
  end
end
