package table

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"parlor/domain"
)

var roomy = Limits{Rows: 100_000, Unzipped: 160 << 20}

// workbookOf zips what stands inside a workbook's three parts.
func workbookOf(t *testing.T, styles, shared, rows string) []byte {
	t.Helper()
	var file bytes.Buffer
	zipped := zip.NewWriter(&file)
	for name, content := range map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook><sheets><sheet r:id="b"/><sheet r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="other.xml"/><Relationship Id="b" Type="x/worksheet" Target="/xl/first.xml"/>` +
			`<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="shared.xml"/></Relationships>`,
		"xl/styles.xml": "<styleSheet>" + styles + "</styleSheet>",
		"xl/shared.xml": "<sst>" + shared + "</sst>",
		"xl/first.xml":  "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
	} {
		part, err := zipped.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(part, content); err != nil {
			t.Fatal(err)
		}
	}
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAWorkbooksCellsAreAsASpreadsheetShowsThem(t *testing.T) {
	file := workbookOf(t,
		`<numFmts><numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd"/></numFmts>`+
			`<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="9"/><xf/></cellXfs>`,
		`<si><r><t>A</t></r><r><t>d_x0061_</t></r><rPh><t>エイダ</t></rPh></si>`,
		`<row r="3"><c t="s"><v>0</v></c><c r="C3" s="1"><v>7</v></c><c s="2"><v>45000</v></c><c s="3"><v>0.5</v></c>`+
			`<c s="4"><v>123456789012</v></c><c><f>0.1+0.2</f><v>0.30000000000000004</v></c><c t="b"><v>1</v></c>`+
			`<c t="inlineStr"><is><t>B &amp; o</t></is></c><c r="Z3" s="1"/></row>`)
	want := []string{"Ada", "", "007", "2023-03-15", "50%", "123456789012", "0.3", "TRUE", "B & o"}
	read, err := Read(file, Choices{}, roomy)
	if err != nil || read.Rows[0].Line != 3 || !slices.Equal(read.Rows[0].Cells, want) {
		t.Errorf("got %+v, %v", read, err)
	}
}

func TestAFileCannotStandForMoreThanItsBudget(t *testing.T) {
	long := "<si><t>" + strings.Repeat("x", 30_000) + "</t></si>"
	for name, file := range map[string][]byte{
		"styles":               workbookOf(t, "<cellXfs>"+strings.Repeat("<xf/>", maxStyles+1)+"</cellXfs>", "", ""),
		"shared strings":       workbookOf(t, "", strings.Repeat("<si/>", 20_001), ""),
		"a repeated long text": workbookOf(t, "", long, "<row>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 4000)+"</row>"),
		"a text of many runs":  workbookOf(t, "", "<si>"+strings.Repeat("<t>0123456789</t>", 30_000)+"</si>", ""),
		"parts":                append(workbookOf(t, "", "", ""), strings.Repeat("PK\x01\x02", maxParts)...),
		"attributes":           workbookOf(t, "", "", "<row"+strings.Repeat(` a=""`, 60_000)+"/>"),
		"far cells":            workbookOf(t, "", "", strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 2)),
		"a wide row":           workbookOf(t, "", "", "<row>"+strings.Repeat("<c/>", 17_000)+"</row>"),
		"a wide line":          []byte("sep=,\n" + strings.Repeat(",", maxRowCells+1)),
		"a wide quoted row":    []byte("sep=,\n\"a\nb\"" + strings.Repeat(",", 2*maxQuotedRowBytes)),
		"many cells":           []byte("sep=,\n" + strings.Repeat("a"+strings.Repeat(",", 999)+"\n", 21)),
	} {
		b := newBudget(t.Context())
		if !strings.Contains(name, "wide") {
			b.cells = 20_000
		}
		if _, err := readWithin(file, Choices{}, roomy, b); !errors.Is(err, errTooComplex) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestReadingEndsAtTheDeadline(t *testing.T) {
	passed, cancel := context.WithCancel(t.Context())
	cancel()
	for _, file := range [][]byte{[]byte("a,b"), workbookOf(t, "", "", "<row><c><v>1</v></c></row>")} {
		if _, err := readWithin(file, Choices{}, roomy, newBudget(passed)); !errors.Is(err, errTooComplex) {
			t.Errorf("%.10q: %v", file, err)
		}
	}
}

func TestADamagedOrSwollenWorkbookIsRefused(t *testing.T) {
	const row = "<row><c><v>1</v></c></row>"
	for name, rows := range map[string]string{
		"cut short":        row + "<row><c>",
		"a missing string": `<row><c t="s"><v>5</v></c></row>`,
		"swollen":          strings.Repeat(row, 100),
	} {
		_, err := Read(workbookOf(t, "", "", rows), Choices{}, Limits{Rows: 200, Unzipped: 2000})
		if domain.CodeOf(err) != domain.Invalid {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// To be quick, the test reads a share of the rows within the same share of each limit.
func TestFiftyThousandRowsOfThirtyDifferentTextsFit(t *testing.T) {
	const share = 25
	var shared, rows strings.Builder
	for row := range 50_000 / share {
		fmt.Fprintf(&rows, `<row r="%d" spans="1:30">`, row+1)
		for column := range 30 {
			fmt.Fprintf(&shared, "<si><t>guest%07d@example.org</t></si>", row*30+column)
			fmt.Fprintf(&rows, `<c r="%s%05d" s="1" t="s"><v>%07d</v></c>`, strings.Repeat("A", column/26)+string(rune('A'+column%26)), row+1, row*30+column)
		}
		rows.WriteString("</row>")
	}
	file := workbookOf(t, "", shared.String(), rows.String())
	b := &budget{cells: maxCells / share, textBytes: maxTextBytes / share, deadline: t.Context()}
	read, err := readWithin(file, Choices{}, Limits{Rows: roomy.Rows / share, Unzipped: roomy.Unzipped / share}, b)
	if err != nil || len(read.Rows) != 50_000/share || len(read.Rows[0].Cells) != 30 {
		t.Errorf("%d rows, %v", len(read.Rows), err)
	}
}

func TestAFormulaWithoutItsResultIsAFlaw(t *testing.T) {
	file := workbookOf(t, "", "", `<row><c><f>1+1</f><v/></c><c t="str"><f>""</f><v/></c><c><f>1+1</f><v>2</v></c></row>`)
	read, err := Read(file, Choices{}, roomy)
	if err != nil || read.Rows[0].Flaw(0) == nil || read.Rows[0].Flaw(1) != nil || read.Rows[0].Cell(2) != "2" {
		t.Errorf("got %+v, %v", read, err)
	}
}
