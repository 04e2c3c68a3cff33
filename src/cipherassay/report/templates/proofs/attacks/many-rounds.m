function guess = attack(c)
{% if witness.recovery == "all-bits" %}
  % Learn the matrix of a cipher that is affine in all its bits, with one image for each bit.
  solve = learnt_inverse(c.encrypt, c.size, (1:c.size)', 8);
  guess = random_bytes(c.size);
  guess = bitxor(guess, solve(bitxor(c.encrypt(guess), c.target)));
{% else %}
  % Learn the lowest plane's map as a matrix, with one image for each pixel.
  guess = plane_by_plane(c, learnt_inverse(c.encrypt, c.size, (1:c.size)', 1));
{% endif %}
end
