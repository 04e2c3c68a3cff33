# The meanings of the CSV files' columns. analysis/dictionary.py gives the format. The key "*" holds columns of any file.

"*":
  columns:
    scheme: The scheme that was tested, with any parameters in brackets.
    Scheme: The scheme that was tested, or the source of the line's values.
    key: The number of the key, from 0.
    keys: The number of keys.
    Keys: The number of keys.
    trial: The number of the trial, from 0. Each has its own key.
    nonce: "`fixed` if the compared outputs share a nonce, and `fresh` if each has its own."
    Nonce: "`fixed` if the compared outputs share a nonce, and `fresh` if each has its own."
    count: How often the value occurred.
    queries: The number of tags or ciphertexts that the attacker asks for.
    Queries: The number of tags or ciphertexts that the attacker asks for.
    p (ideal): The p-value of the line against an ideal random function. 0 stands for less than 1e-308.

results/verdicts.csv results/chosen/verdicts.csv:
  about: One finding for each claim.
  columns:
    id: The claim's id, which `cipherassay reproduce` takes.
    says: What the paper claims.
    weight: "`headline`, `supporting` or `detail`. It is model-labelled."
    finding: "`holds`, `not-refuted`, `slip`, `unsettled`, `fails` or `untested`."
    because: The reason, in one sentence.
    artifact: The figure or table that shows it.

results/claims.csv results/*/claims.csv results/*/ledger/*.csv:
  about: >-
    The ledger, with a row for each number and scheme. Papers also claim things in words and in many units, so the three
    columns of values are text; `pandas.to_numeric(column, errors="coerce")` keeps the plain numbers.
  columns:
    id: The claim's id, perhaps with a suffix.
    paper_value: What the paper prints or says.
    measured: What we found.
    ideal: What an ideal random function gives, or the value with which ours is compared.
    n: The size of our sample.
    p: The p-value of the paper's value, at its own sample size and printed precision.
    p_ideal: The p-value of our measurement against an ideal random function.
    verdict: The verdict on the row, from which the claim's finding is computed.
    source: "`measured`, `modelled`, `derived` or `recorded`."
    artifact: The figure or table that shows it.
    note: What a reader should know about the row.

results/*/attacks.csv:
  about: The scores of attack games, with one attempt under each key.
  columns:
    attack: The game.
    successes: The number of keys under which the attack succeeded.
figures/*/attacks.csv:
  about: The scores of attack games, with one attempt under each key.
  columns:
    Attack: The game.
    "*": The keys under which the attack succeeded against this scheme; a percentage for DKEMA, and otherwise a number.

results/*/many_keys.csv:
  about: Each statistic under very many keys, and under the first 1,000 of them, against its ideal law.
  columns:
    experiment: What was changed between the compared outputs, or which image was encrypted.
    statistic: What was measured.
    mean: The sample's mean.
    sd: The sample's standard deviation.
    min: The sample's least value.
    max: The sample's greatest value.
    ideal_mean: The ideal law's mean.
    ideal_sd: The ideal law's standard deviation.
    p_shape: The p-value of a chi-squared test of the whole distribution.
    p_*: The p-value of this property of the sample, against the ideal law.
figures/*/many_keys.csv:
  about: Each statistic under very many keys.
  columns:
    Statistic: What was measured.
    Mean: The sample's mean.
    Ideal mean: The ideal law's mean.
    SD: The sample's standard deviation.
    Ideal SD: The ideal law's standard deviation.
    p: The least p-value of the line's tests, times the number of all tests on the scheme.
    Seen in 1,000: "`yes` if the first 1,000 keys already show a departure."

results/leakage.csv:
  about: The places in our CPU kernels at which Valgrind sees a secret decide an address or a branch.
  columns:
    part: The part of the scheme that was run.
    kind: "`address` or `branch`."
    file: The source file.
    line: The line in that file.
    function: The function that holds the line.
figures/*/leakage.csv:
  about: The lines of our CPU kernels at which Valgrind sees a secret decide an address or a branch.
  columns:
    Part: The part of the scheme that was run.
    Addresses: The number of lines at which a secret decides an address.
    Branches: The number of lines at which a secret decides a branch.
    Files: The source files that hold them.

results/batteries/smallcrush.csv:
  about: Every statistic of the short run of SmallCrush.
  columns:
    battery: The battery.
    size: The bytes that each test was told to read, or 0 if the battery decides.
    test: The test's number in the battery.
    attempt: 0 for the first run of a test, and more for a repetition on fresh data.
    offset: The position in the stream, in bytes, at which the test began.
    bytes: The bytes that the test read.
    fingerprint: A hash of the first bytes that it read.
    statistic: The statistic's name in TestU01.
    p: Its p-value.
    record: Where and when the line was measured, if it comes from a published record.
results/batteries/quick.csv:
  about: Every statistic of the quick battery.
  columns:
    bytes: The bytes that were read under each key.
    key: The key's number.
    test: The test's number in the battery.
    bound: A limit on the chance that random data departs as far. The verdict rests on it.
    p: The usual p-value.
    fault: What is wrong, if the statistic does not pass.
results/batteries/p_values.csv:
  about: The p-values of all of TestU01's statistics.
  columns:
    paper: The paper whose figure shows it.
    battery: The battery.
    p: The p-value of one statistic.
results/batteries/summary.csv:
  about: A line for each run of a battery.
  columns:
    paper: The paper whose table shows it.
    stream: &stream What the battery was fed.
    battery: The battery.
    run: &run How much of the battery was run, in words.
    statistics: &statistics The number of statistics.
    flagged: &flagged The number of statistics that the battery flagged.
    chance: &chance The number of flags that random data would get on average.
    result: &result The outcome, in words.
    source: &source "`measured` in this run, or `recorded` in a published one."
results/batteries/nist.csv:
  about: For each of NIST's tests, the line that the fewest sequences pass.
  columns:
    paper: The paper whose table shows it.
    test: The test.
    passed: The number of sequences that pass.
    sequences: The number of sequences to which the test applies.
    starred: Whether NIST's program would star that proportion.
    verdict: Our verdict on the test's lines, which allows for the number of all lines.
figures/*/nist.csv:
  about: For each of NIST's tests, the line that the fewest sequences pass.
  columns:
    Test: The test.
    Starred: The schemes whose proportion NIST's program would star.
    Suspect or failed: The schemes for which our verdict is `suspect` or `fail`.
    "*": The percentage of this scheme's sequences that pass.
figures/*/batteries.csv:
  about: A line for each run of a battery.
  columns:
    Stream: *stream
    Battery: The battery.
    Run: *run
    Statistics: *statistics
    Flagged: *flagged
    By chance: *chance
    Result: *result
    Source: *source
