package analyst_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"parlor/domain/operator"
	"parlor/http/games"
	"parlor/projections/analyst"
)

const manual = "../../docs/reference/tables.md"

var update = flag.Bool("update", false, "rewrite the tables in docs/reference/tables.md from the schema")

func TestTheManualDescribesTheCatalogue(t *testing.T) {
	text, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(text), "\n## ")
	var want strings.Builder
	want.WriteString(prose)
	for _, table := range games.All.Schema().Tables {
		fmt.Fprintf(&want, "\n## %s\n\n%s Key: `%s`.\n\n| Column | Type | Meaning |\n|---|---|---|\n", table.Name, table.Description, strings.Join(table.Key, "`, `"))
		for _, c := range table.Columns {
			kind := strings.ToLower(string(c.Type))
			if c.Nullable {
				kind += "?"
			}
			fmt.Fprintf(&want, "| `%s` | %s | %s |\n", c.Name, kind, c.Description)
		}
	}
	if *update {
		err = os.WriteFile(manual, []byte(want.String()), 0o600)
	} else if string(text) != want.String() {
		t.Error("the tables in docs/reference/tables.md differ from the schema; run go test ./projections/analyst -run Manual -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheManualStatesTheLimits(t *testing.T) {
	text, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		fmt.Sprintf("a query | %g seconds |", analyst.MaxQueryTime.Seconds()),
		fmt.Sprintf("Rows in a result | %d |", analyst.MaxRows),
		fmt.Sprintf("as JSON | %d MiB |", analyst.MaxResultBytes>>20),
		fmt.Sprintf("Columns in a result | %d |", analyst.MaxColumns),
		fmt.Sprintf("a query | %d KiB |", analyst.MaxSQLBytes>>10),
		fmt.Sprintf("sorted | %d KiB |", analyst.MaxValueBytes>>10),
		fmt.Sprintf("pattern | %d bytes |", analyst.MaxPatternBytes),
		fmt.Sprintf("files | %d MiB |", analyst.MaxMemoryBytes>>20),
		fmt.Sprintf("a page | %d, or up to %d |", analyst.DefaultPageRows, analyst.MaxRows),
		fmt.Sprintf("filters | %d |", analyst.MaxFilterValues),
		fmt.Sprintf("| %d queries or pages, %d exports, %d downloads |", analyst.MaxQueries, analyst.MaxExports, analyst.MaxDownloads),
		fmt.Sprintf("| %d requests, for %g seconds |", analyst.MaxWaiting, analyst.MaxWait.Seconds()),
		fmt.Sprintf("tokens | %d |", operator.MaxAnalysts),
		fmt.Sprintf("label | %d characters |", operator.MaxLabelLength),
	} {
		if !strings.Contains(strings.ReplaceAll(string(text), ",000", "000"), row) {
			t.Errorf("docs/limits.md has no row with %q", row)
		}
	}
}
