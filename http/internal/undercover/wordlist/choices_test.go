package wordlist

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"

	"parlor/http/internal/upload/table"
)

func workbook(t *testing.T, rows ...[]string) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestRealListsGiveTheirPairsOrTheCause(t *testing.T) {
	charset := func(label string) Choices { return Choices{Choices: table.Choices{Charset: label}} }
	const breads = "pain,brioche,bagel,toast\nchat,chien,loup,renard"
	for _, c := range []struct {
		file         string
		chosen       Choices
		pairs, cause string
	}{
		{file: "category,word\nAnimals,Lion\nAnimals,Penguin\nFood,Soup", cause: "categories and single words"},
		{file: "topic,term\nAnimals,Lion", cause: "categories and single words"},
		{file: "painter_word,spy_word\n牛奶,豆浆", pairs: "牛奶/豆浆"},
		{file: "difficulty,word b,word a\neasy,tea,coffee", pairs: "coffee/tea//easy"},
		{file: "Category,Ours,Theirs\nPets,cat,dog", pairs: "cat/dog/Pets"},
		{file: "word,password\ncat,dog", pairs: "word/password + cat/dog"},
		{file: "牛奶 豆浆\n饺子\u3000包子", pairs: "牛奶/豆浆 + 饺子/包子"},
		{file: "cat dog\ntea  milk", chosen: Choices{Choices: table.Choices{Separator: "space"}}, pairs: "cat/dog + tea/milk"},
		{file: "猫,犬\nおはよう、先生,こんばんは", pairs: "猫/犬 + おはよう、先生/こんばんは"},
		{file: "猫,狗,动物\n茶，酒,饮料", pairs: "猫/狗/动物 + 茶/酒/饮料"},
		{file: "['Dog', 'Cat'],\n['Tea', 'Milk'],", cause: "brackets"},
		{file: breads, pairs: "pain/brioche + chat/chien", chosen: Choices{A: "1", B: "2", Category: "none"}},
		{file: breads, pairs: "bagel/toast/pain + loup/renard/chat", chosen: Choices{A: "3", B: "4", Category: "1"}},
		{file: breads, cause: "pick the columns"},
		{file: breads, cause: "a column each", chosen: Choices{A: "2", B: "2"}},
		{file: breads, cause: "from 1 to 4", chosen: Choices{A: "1", B: "5"}},
		{file: "Nous,Eux,Note\nchat,chien,bon", pairs: "chat/chien", chosen: Choices{Header: "1", A: "nous", B: "EUX", Category: "none"}},
		{file: "civilian,spy\ncat,dog", pairs: "civilian/spy + cat/dog", chosen: Choices{Header: "0"}},
		{file: saved(charmap.Windows1250, "ręka,noga"), chosen: charset("windows-1250"), pairs: "ręka/noga"},
		{file: saved(simplifiedchinese.GBK, "猫，狗"), chosen: charset("GB2312"), pairs: "猫/狗"},
		{file: saved(japanese.ShiftJIS, "ねこ,いぬ"), chosen: charset("sjis"), pairs: "ねこ/いぬ"},
		{file: clean, chosen: charset("klingon"), cause: "must name an encoding"},
		{file: workbook(t, []string{"Party"}, nil, []string{"word a", "word b"}, []string{"Paris, France", "ręka"}), pairs: "Paris, France/ręka"},
	} {
		got, err := Parse([]byte(c.file), c.chosen)
		cause := ""
		if err != nil {
			cause = err.Error()
		} else if len(got.Problems) > 0 {
			cause = got.Problems[0].Message
		}
		if brief(got) != c.pairs || !strings.Contains(cause, c.cause) || c.cause == "" && cause != "" {
			t.Errorf("%.60q, %+v: got %q, %q; want %q, %q", c.file, c.chosen, brief(got), cause, c.pairs, c.cause)
		}
	}
}
