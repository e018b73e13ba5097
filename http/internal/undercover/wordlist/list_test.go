package wordlist

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"parlor/domain"
	"parlor/domain/undercover/words"
	"parlor/http/internal/upload/table"
)

func saved(e encoding.Encoding, text string) string {
	file, err := e.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return file
}

func brief(l List) string {
	var pairs []string
	for _, p := range l.Pairs() {
		pairs = append(pairs, strings.TrimRight(strings.Join([]string{p.A, p.B, p.Category, p.Difficulty}, "/"), "/"))
	}
	return strings.Join(pairs, " + ")
}

const clean = "café,ice cream\ncat,dog\n"

var (
	littleEndian = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	bigEndian    = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

// readable holds files by the pairs that they must give, with no problem.
var readable = map[string][]string{
	"café/ice cream + cat/dog": {
		clean,
		"\ufeff" + clean,
		clean + "\x1a",
		"café;ice cream\r\ncat;dog",
		"café\tice cream\rcat\tdog\r",
		"cafe\u0301 , ice\u00a0cream \n\n,,\n cat ,dog,,\n",
		"café，ice cream\ncat,dog",
		"café - ice cream\ncat - dog",
		"- café – ice cream\n- cat—dog",
		"mot civil,mot imposteur\n" + clean,
		"Palabra de los civiles;Palabra del impostor\ncafé;ice cream\ncat;dog",
		"Слово мирных,Слово шпиона\n" + clean,
		"市民ワード,ウルフワード\n" + clean,
		"시민 단어,라이어 단어\n" + clean,
		"كلمة المدنيين,كلمة الجاسوس\n" + clean,
		"\u202bcafé\u202c,\u2067ice cream\u2069\ncat,dog",
		"café / ice cream\ncat / dog",
		"sep=;\r\ncafé;ice cream\r\ncat;dog",
		"\"café\" , \"ice\ncream\"\n“cat”,'dog'",
		"Party words\n\n" + clean,
		"Party words,,\nWord A,Word B,\n" + clean,
		"Mot 1;Mot 2\ncafé;ice cream\ncat;dog",
		"civilian,spy\n" + clean,
		"word1,word2\ncafé,ice cream\nword1,word2\ncat,dog",
		"# sweet, cold\ncafé,ice cream\n# pets\ncat,dog",
		"1,café,ice cream\n2,cat,dog",
		"#\tnormal\tundercover\tnotes\n1\tcafé\tice cream\tgood, that one\n2\tcat\tdog",
		"1. café, ice cream\n2) cat, dog",
		"- café, ice cream\n- cat, dog",
		",café,,ice cream\n,cat,,dog",
		"```csv\n" + clean + "```\n",
		"| Word 1 | Word 2 |\n|---|:---|\n| café | ice cream |\n| cat | dog |",
		saved(littleEndian, "\ufeff"+clean), saved(bigEndian, "\ufeff"+clean),
	},
	"cat/dog/Pets/easy + tea/milk/Drinks/hard": {
		"cat,dog,Pets,easy\ntea,milk,Drinks,HARD",
		"cat,dog,easy,Pets\ntea,milk,hard,Drinks",
		"1;cat;dog;Pets;easy\n2;tea;milk;Drinks;hard",
		"Difficulty,Category,Word_A,Word_B\neasy,Pets,cat,dog\nhard,Drinks,tea,milk",
		"Category,Ours,Theirs,Level\nPets,cat,dog,easy\nDrinks,tea,milk,hard",
		"序号，平民词，卧底词，类别，难度\n1，cat，dog，Pets，简单\n2，tea，milk，Drinks，困难",
	},
	"cat/dog/Pets + rat/mouse/Pets + fish/frog/Pets": {"Pets,cat,dog\nPets,rat,mouse\nPets,fish,frog"},
	"cat/dog/Pets + tea/milk":                        {"a,b,category\ncat,dog,Pets\ntea,milk"},
	"Paris, France/Rome, Italy":                      {"Paris, France;Rome, Italy", `"Paris, France","Rome, Italy"`, "“Paris, France”，\"Rome, Italy\""},
	`12" pizza/the "end"`:                            {`12" pizza,"the ""end"""`},
	"你好，世界/再见":                                       {`"你好，世界",再见`, "sep=,\n你好，世界,再见", "你好，世界\t再见"},
	"一月/上海 + 猫/狗":                                    {"一月、上海\n猫、狗", saved(littleEndian, "\ufeff一月，上海\n猫，狗"), saved(bigEndian, "\ufeff一月，上海\n猫，狗")},
	"кошка/собака":                                   {saved(littleEndian, "\ufeffкошка,собака"), saved(bigEndian, "\ufeffкошка,собака")},
	"T-shirt/yo-yo":                                  {"T-shirt - yo-yo", "T-shirt,yo-yo"},
	"猫/狗 + 茶/咖啡":                                     {"猫-狗\n茶——咖啡"},
	"mot/phrase + civil/militaire":                   {"mot,phrase\ncivil,militaire"},
	"left/right + up/down":                           {"left,right\nup,down", "Left word,Right word\nleft,right\nup,down"},
	"007: Skyfall/Mission":                           {`"007: Skyfall",Mission`},
	"1984/2001 + 7/11":                               {"1984,2001\n7,11"},
	"easy/hard + word/sentence":                      {"easy,hard\nword,sentence"},
	"cat/dog + police/spy + civilian/spy":            {"cat,dog\npolice,spy\ncivilian,spy"},
	"'tis/runnin' + AC/DC/ABBA":                      {"'tis,runnin'\nAC/DC,ABBA"},
	"=1+1/<b>x</b>":                                  {"=1+1,<b>x</b>"},
}

func TestParseReadsFilesAsPeopleSaveThem(t *testing.T) {
	for want, files := range readable {
		for _, file := range files {
			list, err := Parse([]byte(file), Choices{})
			if got := brief(list); err != nil || got != want || len(list.Problems) > 0 {
				t.Errorf("%q: got %q, %v, %v; want %q", file, got, list.Problems, err, want)
			}
		}
	}
}

func TestParseReportsProblemsByLine(t *testing.T) {
	for line, want := range map[string]string{
		"lion,":                               "“lion” has no second word",
		",tiger":                              "“tiger” has no second word",
		"Lion,LION":                           "the same",
		"DOG,cat":                             "repeats the pair on line 1",
		"lion," + strings.Repeat("x", 41):     "the most is 40",
		"Paris, France, Rome":                 "too many columns",
		"x,y" + strings.Repeat(",", 99) + "z": "more than 32 columns",
		"lion;tiger":                          "uses a semicolon",
		`"lion,tiger`:                         "not closed",
		"??,???":                              "damaged",
		"cafÃ©,tea":                           "damaged",
		"#NAME?,tea":                          "damaged",
		"li\x1bon,tiger":                      "control",
	} {
		list, err := Parse([]byte("cat,dog\r\n\r\n"+line+"\r\n\"tea\",milk\r\n"), Choices{})
		if err != nil || brief(list) != "cat/dog + tea/milk" || list.Entries[1].Line != 4 {
			t.Errorf("%q spoils the lines around it: %v, %v", line, list.Entries, err)
		}
		if p := list.Problems; len(p) != 1 || p[0].Line != 3 || !strings.Contains(p[0].Message, want) {
			t.Errorf("%q: got %v, want %q on line 3", line, p, want)
		}
	}
}

func TestParseSaysWhatItDetected(t *testing.T) {
	list, err := Parse([]byte(saved(charmap.Windows1252,
		"sep=;\nFête\nby;Sam\nNo;Word A;Word B;Level;Notes\n1;\"hot\ndog\";taco;easy\n2;big;large;tricky\n")), Choices{Choices: table.Choices{Charset: "latin1"}})
	got, _ := json.Marshal(list)
	want := `{"entries":[{"a":"hot dog","b":"taco","difficulty":"easy","line":5},{"a":"big","b":"large","line":7,"warnings":[` +
		`{"rule":"synonyms","message":"Synonyms: “big” and “large” can mean the same.","word":"big","other":"large"},` +
		`{"rule":"difficulty","message":"Unknown difficulty: “tricky” is not easy, medium or hard, and was left out.","word":"tricky"}]}],` +
		`"problems":[{"line":3,"text":"by;Sam","message":"stands above the header on line 4; if it is a pair, move it below","explanation":""}],` +
		`"format":{"encoding":"windows-1252","separator":"semicolon","columns":["number","word","word","difficulty","ignored"],` +
		`"skipped":[{"line":2,"text":"Fête","as":"title"},{"line":4,"text":"No;Word A;Word B;Level;Notes","as":"header"}]},` +
		`"columns":[{"heading":"No","sample":"1"},{"heading":"Word A","sample":"hot dog"},{"heading":"Word B","sample":"taco"},` +
		`{"heading":"Level","sample":"easy"},{"heading":"Notes","sample":""}]}`
	if err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestParseRefusesWhatItCannotRead(t *testing.T) {
	for file, want := range map[string]string{
		"":                  "empty",
		"\ufeff \r\n":       "empty",
		"cat dog\ntea milk": "no line has two words",
		"theme,content\nfruit,apple\nfruit,pear\nfruit,plum\npets,cat\npets,dog": "column 1 mostly repeats",
		"apple,fruit\npear,fruit\ncat,pets\ndog,pets":                            "column 2 mostly repeats",
		"word a,word b\n":                                         "no pairs",
		"word,category,difficulty\ncat,Pets,easy":                 "exactly two columns",
		"word 1,word 2,word 3\ncat,dog,rat":                       "exactly two columns",
		"PK\x03\x04\x14\x00a,b":                                   ".xlsx",
		"\xd0\xcf\x11\xe0\xa1\xb1":                                ".xls",
		`{\rtf1 cat,dog}`:                                         "rich text",
		"%PDF-1.7\na,b":                                           "PDF",
		"<!DOCTYPE html>\na,b":                                    "HTML",
		saved(littleEndian, "\ufeff"+`{"cat": "dog", "a": 1}`):    "JSON",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR":                     "not text",
		"\xff\xfe\x00\x00a\x00\x00\x00,\x00\x00\x00b\x00\x00\x00": "not text",
		"cat,dog\nte,\x00milk\ntea,\x00ale\n":                     "line 2 has a zero byte",
		`[["cat","dog"]]`:                                         "JSON",
		"cat,dog\ntea\x00,milk\n":                                 "line 2 has a zero byte",
		"cat,dog\ntea,\x00milk\n":                                 "line 2 has a zero byte",
		saved(littleEndian, "\ufeff"+clean)[:9]:                   "cut short",
		saved(simplifiedchinese.GBK, "a,b\n猫,狗"):                  "line 2 is not UTF-8",
		saved(japanese.ShiftJIS, "ねこ,いぬ"):                         "line 1 is not UTF-8",
		saved(charmap.Windows1251, "кот,пёс"):                     "line 1 is not UTF-8",
		saved(charmap.Windows1250, "masło,ser"):                   "line 1 is not UTF-8",
		saved(charmap.Macintosh, "café,tea"):                      "line 1 is not UTF-8",
	} {
		list, err := Parse([]byte(file), Choices{})
		if domain.CodeOf(err) != domain.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want %q", file, brief(list), err, want)
		}
	}
}

// manyPairs lists n different pairs of words that the index knows.
func manyPairs(n int) []byte {
	deck, _ := words.BuiltIn("english")
	var file []byte
	for i := range n {
		file = fmt.Appendf(file, "%s,%s\n", deck.Pairs[i%len(deck.Pairs)].A, deck.Pairs[i/len(deck.Pairs)].B)
	}
	return file
}

func TestParseLimits(t *testing.T) {
	if list, err := Parse(manyPairs(words.MaxPairs), Choices{}); err != nil || len(list.Entries) != words.MaxPairs {
		t.Errorf("got %d pairs, %v", len(list.Entries), err)
	}
	for want, file := range map[string][]byte{
		"10001 pairs": manyPairs(words.MaxPairs + 1),
		"20000 lines": []byte(strings.Repeat("x,y\n", MaxRows+1)),
		"2 MiB":       make([]byte, MaxFileBytes+1),
	} {
		if _, err := Parse(file, Choices{}); domain.CodeOf(err) != domain.TooLarge || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABuiltInDeckReadsTheSameAsAnUpload(t *testing.T) {
	for _, id := range []string{"english", "chinese"} {
		file, err := os.ReadFile("../../../../domain/undercover/words/decks/" + id + ".csv")
		if err != nil {
			t.Fatal(err)
		}
		deck, _ := words.BuiltIn(id)
		list, err := Parse(file, Choices{})
		if err != nil || !slices.Equal(list.Pairs(), deck.Pairs) {
			t.Errorf("%s reads differently as an upload: %v %v", id, err, list.Problems)
		}
	}
}

func BenchmarkParseLargestList(b *testing.B) {
	file := manyPairs(words.MaxPairs)
	for b.Loop() {
		if _, err := Parse(file, Choices{}); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, files := range readable {
		for _, file := range files {
			f.Add([]byte(file))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		list, err := Parse(file, Choices{})
		if err != nil {
			if domain.CodeOf(err) == "" {
				t.Fatalf("%v is not a refusal", err)
			}
			return
		}
		var lines []int
		again := "sep=,\nword a,word b,category,difficulty\n"
		quote := func(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
		for _, e := range list.Entries {
			lines = append(lines, e.Line)
			again += quote(e.A) + "," + quote(e.B) + "," + quote(e.Category) + "," + e.Difficulty + "\n"
			if _, err := words.CleanPair(e.A, e.B); err != nil {
				t.Fatalf("%v is not usable: %v", e, err)
			}
		}
		for _, p := range list.Problems {
			lines = append(lines, p.Line)
			if p.Message == "" || !utf8.ValidString(p.Text+p.Message) {
				t.Fatalf("unreadable problem %v", p)
			}
		}
		for _, s := range list.Format.Skipped {
			lines = append(lines, s.Line)
		}
		if slices.Sort(lines); lines[0] < 1 || len(slices.Compact(lines)) != len(lines) {
			t.Fatalf("a line is reported twice or out of range: %+v", list)
		}
		// Tidying can join two characters into the look of a damaged word, which is a reported problem.
		if second, err := Parse([]byte(again), Choices{}); len(list.Entries) > 0 && len(second.Problems) == 0 && brief(second) != brief(list) {
			t.Fatalf("saved cleanly, %q reads as %q, %v", brief(list), brief(second), err)
		}
	})
}
