package table

import (
	"reflect"
	"strings"
	"testing"

	"parlor/domain"
)

func TestReadKeepsTheCellsAndLinesOfExports(t *testing.T) {
	for file, want := range map[string]map[int][]string{
		"Guests\n\nName,Email,Diet\n\"Lee, A\",a@example.com,\"no nuts;\n\nno fish\"\nB,,\n": {
			1: {"Guests"}, 3: {"Name", "Email", "Diet"}, 4: {"Lee, A", "a@example.com", "no nuts;\n\nno fish"}, 7: {"B"}},
		"a@example.com; b@example.com;": {1: {"a@example.com", "b@example.com"}},
		"Email\nA Lee\n12/3":            {1: {"Email"}, 2: {"A Lee"}, 3: {"12/3"}},
		"a\t\t\"b\"\n\"c\t\td\ne\t\tf":  {1: {"a", "", "b"}, 2: {`"c`, "", "d"}, 3: {"e", "", "f"}},
	} {
		read, err := Read([]byte(file), Choices{}, Limits{Rows: 4})
		got := map[int][]string{}
		for _, r := range read.Rows {
			got[r.Line] = r.Cells
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v; want %v", file, got, err, want)
		}
	}
	if _, err := Read([]byte(strings.Repeat("x\n", 5)), Choices{}, Limits{Rows: 4}); domain.CodeOf(err) != domain.TooLarge {
		t.Errorf("a row too many gave %v", err)
	}
}
