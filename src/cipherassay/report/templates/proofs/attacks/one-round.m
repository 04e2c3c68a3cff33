function guess = attack(c)
  % Attack one shuffle between chains. Each chosen image reveals one bit of the place that every pixel came from.
  [guess, base, numbers] = deal([], random_bytes(c.size), (1:c.size)');
  origin = c.encrypt(base);
  outer = chain_scans(c.target_shape);
  for before = chain_scans(c.shape)
    spread = @(change) unchained(change, before, @bitxor);
    response = @(change) mod(c.encrypt(bitxor(base, spread(change))) + origin, 2);
    seen = response(double(random_order(c.size) <= 5));
    [answers, most] = deal({}, 0);
    for first = outer
      for second = outer(:, ~any(before) | ~any(outer))  % two chains after the shuffle, or one on each side
        peel = @(bytes) unchained(unchained(bytes, first, @bitxor), second, @bitxor);
        if ~ismember(nnz(peel(seen)), 5:10), continue; end
        sources = 0;
        for bit = 1:floor(log2(c.size)) + 1
          if numel(answers) < bit, answers{bit} = response(double(bitget(numbers, bit))); end
          sources = sources + 2^(bit - 1) * peel(answers{bit});
        end
        found = nnz(ismember(numbers, sources));
        if found > most, [most, best_peel, best_sources] = deal(found, peel, sources); end
      end
    end
    if most > 0
      solve = inverted(c, response, best_peel, best_sources .* (best_sources <= c.size));
      if ~isempty(solve)
        guess = plane_by_plane(c, @(effect) spread(solve(effect)));
        return
      end
    end
  end
end

function solve = inverted(c, response, peel, sources)
  % Invert RESPONSE. A few places may hold no single pixel, as where a chain starts from the image's sum.
  for n = 1:16 * ~isequal(sort(nonzeros(sources)), (1:c.size)')
    change = [0; mod(random_bytes(c.size), 2)];
    sources(peel(response(change(2:end))) ~= change(sources + 1)) = 0;
  end
  [~, places] = ismember((1:c.size)', sources);
  placed = @(effect) picked([0; peel(effect)], places + 1);
  if all(places)
    solve = placed;
  elseif nnz(~places) <= sqrt(3 * c.size)
    rest = learnt_inverse(@(bytes) response(mod(bytes, 2)), c.size, find(~places), 1);
    solve = @(effect) bitxor(placed(effect), rest(bitxor(effect, response(placed(effect)))));
  else
    solve = [];
  end
end

function values = picked(values, places)
  values = values(places);
end
