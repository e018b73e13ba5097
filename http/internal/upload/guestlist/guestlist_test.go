package guestlist_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"parlor/domain"
	"parlor/http/internal/upload/guestlist"
)

// workbook has a title, a blank row, and badges that are a formatted number, a text and a repeat.
func workbook(t *testing.T) string {
	t.Helper()
	book := excelize.NewFile()
	thousands, err := book.NewStyle(&excelize.Style{NumFmt: 3})
	err = errors.Join(err,
		book.SetCellStr("Sheet1", "A1", "Attendee report"),
		book.SetSheetRow("Sheet1", "A3", &[]string{"Badge", "First name", "Last name"}),
		book.SetSheetRow("Sheet1", "A4", &[]any{1017, "José", "García"}),
		book.SetSheetRow("Sheet1", "A5", &[]string{"007", "Bo"}),
		book.SetSheetRow("Sheet1", "A6", &[]any{1017, "Cy"}),
		book.SetCellStyle("Sheet1", "A4", "A4", thousands))
	var file strings.Builder
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("Friday\nName;Email\nAda;ada@example.org\n\"Bo;ADA@example.org"), "", true)
	f.Add([]byte("Badge,Name\n007,Ada\n1.2E+11,Bo"), "Badge", false)
	f.Fuzz(func(t *testing.T, file []byte, reference string, guessName bool) {
		list, err := guestlist.Read(file, guestlist.Choices{Reference: reference, GuessName: guessName})
		if err == nil {
			err = list.Usable()
		}
		if err != nil && domain.CodeOf(err) == "" {
			t.Fatalf("%v is not a refusal", err)
		}
		for _, guest := range list.Guests {
			if _, err := guest.Clean(); err != nil {
				t.Fatalf("the room would refuse %+v: %v", guest, err)
			}
		}
	})
}

func TestRead(t *testing.T) {
	const export = "Attendee report\n\nOrder #,First Name,Last Name,Email,Notes\n" +
		"7,Ada,Lovelace,ada@example.org,\"two\nlines\"\n7,Ada,Lovelace,ADA@example.org,\n8,Bo,,Info Requested,\n9,Cy,,cy@example.org,\n"
	for _, c := range []struct {
		name, file string
		chosen     guestlist.Choices
		want       string
	}{
		{"an export", export, guestlist.Choices{}, "ada@example.org= cy@example.org= !6 !7"},
		{"a workbook", workbook(t), guestlist.Choices{Reference: "badge", GuessName: true}, "1017=José García 007=Bo !6"},
		{"guessed names", export, guestlist.Choices{GuessName: true}, "ada@example.org=Ada Lovelace cy@example.org=Cy !6 !7"},
		{"picked columns", export, guestlist.Choices{Reference: "order #", Name: "2"}, "7=Ada 8=Bo 9=Cy !6"},
		{"an unknown heading", "Sitz;Wer\nA;Ada\nB;Bo", guestlist.Choices{Reference: "Sitz", Name: "Wer"}, "A=Ada B=Bo"},
		{"no column to take", "Badge,Name\n1,Ada", guestlist.Choices{}, `columns are 1 “Badge”, 2 “Name”`},
		{"two columns of addresses", "Email,Buyer\na@x.org,b@x.org", guestlist.Choices{}, "must name the column"},
		{"one column", "ada\nbob99\n@cy", guestlist.Choices{}, "ada= bob99= @cy="},
		{"a header above one column", "Badge number\n007\n008", guestlist.Choices{}, "007= 008="},
		{"a title and a header above addresses", "Friday\nWho\na@x.org\nb@x.org", guestlist.Choices{}, "a@x.org= b@x.org="},
		{"a first row that is a guest", "VIP\n101\n102", guestlist.Choices{Header: "0"}, "VIP= 101= 102="},
		{"a To field", "Ada L <a@x.org>; b@x.org;c@x.org", guestlist.Choices{}, "a@x.org= b@x.org= c@x.org="},
		{"a spreadsheet's marks", "Phone\n'+15550100\n1.23457E+11", guestlist.Choices{}, "+15550100= !3"},
		{"formatted numbers", "Badge;Name\n-;Bo\n1 017;\n1018.0;\n1.019E+03;\n1,017;", guestlist.Choices{Reference: "1"}, "1017= 1018= 1019= !2 !6"},
		{"a row of units", "Badge,Name,Paid\n-,,-\n7,Ada,5", guestlist.Choices{Reference: "Badge"}, "7="},
		{"headings alone", "Email,Name", guestlist.Choices{}, "nothing below"},
	} {
		list, err := guestlist.Read([]byte(c.file), c.chosen)
		if err == nil {
			err = list.Usable()
		}
		var got []string
		for _, g := range list.Guests {
			got = append(got, g.Reference+"="+g.Name)
		}
		for _, p := range list.Problems {
			got = append(got, fmt.Sprint("!", p.Line))
		}
		if err == nil && strings.Join(got, " ") != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}
