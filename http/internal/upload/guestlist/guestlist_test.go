package guestlist_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/upload/guestlist"
	"parlor/http/internal/upload/table"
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
	const statuses = "email,approval_status\na@x.org,approved\nb@x.org,declined\nc@x.org,waitlist\nd@x.org,\ne@x.org,Not Attending\nb@x.org,Approved"
	const webinar = "Attendee Report\nTopic,Webinar ID\nTalk,812 345\nHost Details\nAttended,User Name,Email\nYes,Hana,h@x.org\n" +
		"Panelist Details\nAttended,User Name,Email\nYes,Pia,p@x.org\nYes,Quin,q@x.org\n" +
		"Attendee Details\nAttended,User Name,First Name,Last Name,Email\nYes,al,Ada,Lind,a@x.org"
	for _, c := range []struct {
		name, file string
		chosen     guestlist.Choices
		want       string
	}{
		{"an export", export, guestlist.Choices{}, "ada@example.org= cy@example.org= !6 !7 -1"},
		{"a workbook", workbook(t), guestlist.Choices{Reference: "badge", GuessName: true}, "1017=José García 007=Bo !6 -1"},
		{"guessed names", export, guestlist.Choices{GuessName: true}, "ada@example.org=Ada Lovelace cy@example.org=Cy !6 !7 -1"},
		{"picked columns", export, guestlist.Choices{Reference: "order #", Name: "2"}, "7=Ada 8=Bo 9=Cy !6 -1"},
		{"an unknown heading", "Sitz;Wer\nA;Ada\nB;Bo", guestlist.Choices{Reference: "Sitz", Name: "Wer"}, "A=Ada B=Bo"},
		{"no column to take", "Badge,Name\n1,Ada", guestlist.Choices{}, `columns are 1 “Badge”, 2 “Name”`},
		{"two columns of addresses", "Email,Buyer\na@x.org,b@x.org", guestlist.Choices{}, "must name the column"},
		{"one column", "ada\nbob99\n@cy", guestlist.Choices{}, "ada= bob99= @cy="},
		{"a header above one column", "Badge number\n007\n008", guestlist.Choices{}, "007= 008="},
		{"a title and a header above addresses", "Friday\nWho\na@x.org\nb@x.org", guestlist.Choices{}, "a@x.org= b@x.org= -1"},
		{"a first row that is a guest", "VIP\n101\n102", guestlist.Choices{Header: "0"}, "VIP= 101= 102="},
		{"a To field", "Ada L <a@x.org>; b@x.org;c@x.org", guestlist.Choices{}, "a@x.org= b@x.org= c@x.org="},
		{"a spreadsheet's marks", "Phone\n'+15550100\n1.23457E+11", guestlist.Choices{}, "+15550100= !3"},
		{"formatted numbers", "Badge;Name\n-;Bo\n1 017;\n1018.0;\n1.019E+03;\n1,017;", guestlist.Choices{Reference: "1"}, "1017= 1018= 1019= !2 !6"},
		{"a row of units", "Badge,Name,Paid\n-,,-\n7,Ada,5", guestlist.Choices{Reference: "Badge"}, "7= -2"},
		{"chat names", "ninja\nviewer42\nguest\ngamer7", guestlist.Choices{}, "ninja= viewer42= guest= gamer7="},
		{"a word above numbers", "VIP\n101\n102", guestlist.Choices{}, "VIP= 101= 102="},
		{"a heading above numbers", "Mitgliedsnummer\n101\n102", guestlist.Choices{}, "101= 102="},
		{"a numbered ticket", "# sold at the door\n# 17\nA19", guestlist.Choices{}, "# 17= A19= -1"},
		{"a first guest without a name", "1017\n1018,Bo\n1019,Cy", guestlist.Choices{Reference: "1"}, "1017= 1018= 1019="},
		{"a total", "Badge,Paid\n1,5\nTotal,5", guestlist.Choices{Reference: "1"}, "1= !3"},
		{"direction marks", "Phone,Name\n\u202a+44 77\u202c,\u202bAda\u202c \u202bL\u202c", guestlist.Choices{Reference: "1", Name: "2"}, "+44 77=Ada L"},
		{"statuses", statuses, guestlist.Choices{}, "a@x.org= d@x.org= b@x.org= !3 !4 !6"},
		{"admitted statuses", statuses, guestlist.Choices{Status: "approval_status", Admit: []string{"WAITLIST", ""}}, "c@x.org= d@x.org= !2 !3 !6 !7"},
		{"no statuses", statuses, guestlist.Choices{Status: "none"}, "a@x.org= b@x.org= c@x.org= d@x.org= e@x.org= !7"},
		{"admit alone", statuses, guestlist.Choices{Admit: []string{"approved"}}, "status must name"},
		{"two columns of statuses", "Email,Status,Payment status\na@x.org,ok,Partially refunded\nb@x.org,ok,Refunded\nc@x.org,Storniert,paid", guestlist.Choices{}, "a@x.org= !3 !4"},
		{"replies", "Email,RSVP,Check-in status\na@x.org,Yes,No\nb@x.org,No,No", guestlist.Choices{}, "a@x.org= !3"},
		{"a webinar's report", webinar, guestlist.Choices{Reference: "Email", GuessName: true}, "a@x.org=Ada Lind !6 !9 !10 -1 -2 -3 -4 -5 -7 -8 -11"},
		{"its panel", webinar, guestlist.Choices{Header: "8"}, "p@x.org= q@x.org= !6 !13 -1 -2 -3 -4 -5 -7 -11 -12"},
		{"a meeting's report", "Topic,User Email\nTalk,h@x.org\n\nName (Original Name),User Email\nAda,a@x.org", guestlist.Choices{GuessName: true}, "a@x.org=Ada !2 -1"},
		{"a log below the list", "Name\tEmail\nAda\ta@x.org\n\nActivities\nName\tAt\tEmail\nAda\t9:00\ta@x.org\nAda\t9:30\ta@x.org", guestlist.Choices{}, "a@x.org= !6 !7 -4 -5"},
		{"a table in parts", "Speakers\nName,Email\nAda,a@x.org\nAttendees\nName,Email\nBo,b@x.org", guestlist.Choices{}, "a@x.org= b@x.org= -1 -2 -4"},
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
		for _, s := range list.Skipped {
			got = append(got, fmt.Sprint("-", s.Line))
		}
		if err == nil && strings.Join(got, " ") != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %q (%v), want %q", c.name, got, err, c.want)
		}
	}
}

func TestBothPartsOfANameAreFound(t *testing.T) {
	for file, want := range map[string]string{
		"Name,Surname\nAda,Lind":              "Ada Lind",
		"Name,Last name\nAda Lind,Lind":       "Ada Lind",
		"Name,Vorname\nLind,Ada":              "Ada Lind",
		"Nombre,Apellidos\nAda,Lind":          "Ada Lind",
		"NOM,Prénom\nLind,Ada":                "Ada Lind",
		"Nom,Table\nAda Lind,x":               "Ada Lind",
		"Nome,Sobrenome\nAda,Lind":            "Ada Lind",
		"Фамилия,Имя\nЛинд,Ада":               "Ада Линд",
		"姓,名\n山田,太郎":                          "山田 太郎",
		"이름,성\n민수,김":                          "김 민수",
		"الاسم الأول,اسم العائلة\nليلى,حسن":   "ليلى حسن",
		"name,first_name,last_name\nAda L,,":  "Ada L",
		"What is your name?,Diet\nAda L,none": "Ada L",
	} {
		file = "Email," + strings.Replace(file, "\n", "\na@x.org,", 1)
		list, err := guestlist.Read([]byte(file), guestlist.Choices{GuessName: true})
		if err != nil || len(list.Guests) != 1 || list.Guests[0].Name != want {
			t.Errorf("%q gives %+v, %v", file, list.Guests, err)
		}
	}
}

func TestAWorkbookIsReadAsItsHostSeesIt(t *testing.T) {
	const list = "2027"
	book := excelize.NewFile()
	_, badCover := book.NewSheet("Empty")
	at, badList := book.NewSheet(list)
	book.SetActiveSheet(at)
	bold, badBold := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}, NumFmt: 11})
	err := errors.Join(badCover, badList, badBold,
		book.SetCellStr("Sheet1", "A1", "last-year"),
		book.SetSheetVisible("Sheet1", false),
		book.SetSheetRow(list, "A1", &[]string{"Phone", "Name", "Full name", "Status"}),
		book.SetColVisible(list, "B", false),
		book.SetSheetRow(list, "A2", &[]any{447700900123, "old", "Ada"}),
		book.SetCellStyle(list, "A2", "A2", bold),
		book.SetSheetRow(list, "A3", &[]any{3, "old", "Filtered"}),
		book.SetRowVisible(list, 3, false),
		book.SetSheetRow(list, "A4", &[]any{4111222233334440, "old", "Long"}),
		book.SetCellFormula(list, "A5", "A2+1"),
		book.SetSheetRow(list, "A6", &[]any{6, "old", "Bo", "refunded"}),
		book.SetSheetRow(list, "A7", &[]any{7, "old", "Cy"}),
		book.MergeCell(list, "D6", "D7"))
	var file bytes.Buffer
	if err := errors.Join(err, book.Write(&file)); err != nil {
		t.Fatal(err)
	}
	read := func(sheet string) (guestlist.List, error) {
		return guestlist.Read(file.Bytes(), guestlist.Choices{Choices: table.Choices{Sheet: sheet}, Reference: "1", GuessName: true})
	}
	for sheet, want := range map[string]string{"": "“Empty” is empty", "2026": "“Sheet1”, “Empty”, “2027”"} {
		if _, err := read(sheet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("sheet %q: %v", sheet, err)
		}
	}
	if hidden, err := read("1"); err != nil || hidden.Guests[0].Reference != "last-year" {
		t.Errorf("the hidden sheet, when picked: %+v, %v", hidden, err)
	}
	got, err := read(list)
	if err != nil || len(got.Guests) != 1 || got.Guests[0].Guest != (room.Guest{Reference: "447700900123", Name: "Ada"}) || len(got.Problems) != 5 {
		t.Fatalf("%+v, %v", got, err)
	}
	for i, want := range []string{"hidden", "16 digits", "", "refunded", "refunded"} {
		if !strings.Contains(got.Problems[i].Message, want) {
			t.Errorf("line %d: %s", got.Problems[i].Line, got.Problems[i].Message)
		}
	}
}
