package analyst_test

import "testing"

func TestAggregates(t *testing.T) {
	f := newFixture(t)
	const with = "WITH t(i, x, y) AS (VALUES (1, 4, 1), (2, 1, 2), (3, NULL, 9), (4, 10, 4), (5, 3.0, 3)) SELECT "
	for query, want := range map[string]string{
		"median(x), percentile(x, 0), percentile(x, 25), percentile(x, 100) FROM t":                              "3.5 1 2.5 10",
		"round(stddev(x), 4), round(stddev(x + 1e12), 4), round(corr(x, y), 4), corr(x, -x) FROM t":              "3.873 3.873 0.6667 -1",
		"median(x) IS NULL, percentile(x, 5) IS NULL, stddev(x) IS NULL, corr(x, y) IS NULL FROM t WHERE i > 9":  "1 1 1 1",
		"stddev(nullif(i > 1, 1)) IS NULL, stddev(0.1), corr(x, 0.1) IS NULL FROM t":                             "1 0 1",
		"median(x) OVER w, round(stddev(y) OVER w, 2) IS 0.71 FROM t WINDOW w AS (ORDER BY i ROWS 1 PRECEDING)":  "4 0 | 2.5 1 | 1 0 | 10 0 | 6.5 1",
		"round(stddev(iif(i = 1, 1e9, i / 10.0)) OVER (ORDER BY i ROWS 1 PRECEDING), 2) FROM t LIMIT 3 OFFSET 2": "0.07 | 0.07 | 0.07",
		"median(y) FROM t GROUP BY i % 2": "3 | 3",
	} {
		if got := line(f.ask(with + query).Rows); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}
	f.refuses(with+"median('many') FROM t", "median() takes numbers")
	f.refuses(with+"percentile(x, 101) FROM t", "from 0 to 100")
	f.refuses(with+"percentile(x, i) FROM t", "the same for every row")
}

func TestAMisspeltQuotedColumnIsNotAText(t *testing.T) {
	newFixture(t).refuses(`select avg("plyers") from matches`, "no such column")
}
