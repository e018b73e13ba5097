package domain_test

import (
	"testing"

	"parlor/domain"
)

func TestKeysForComparingTexts(t *testing.T) {
	for _, c := range []struct {
		name            string
		key             func(string) string
		same, different [][2]string
	}{
		{
			"WordKey", domain.WordKey,
			[][2]string{
				{"ёлка", "ЕЛКА"}, {"ışık", "IŞIK"}, {"İzmir", "izmir"}, {"ねこ", "ネコ"}, {"ｶﾞﾗｽ", "がらす"}, {"Ｃａｆé", "cafe"},
				{"Straße", "STRASSE"}, {"ΟΔΟΣ", "οδός"}, {"Łódź", "lodz"}, {"كِتَاب", "كتـاب"}, {"l’eau", "L'eau"}, {"Việt", "viet"},
			},
			[][2]string{{"かき", "かぎ"}, {"ハン", "パン"}, {"мой", "мои"}, {"їж", "іж"}, {"कुल", "कल"}, {"ป่า", "ปา"}, {"밤", "바"}, {"a b", "ab"}},
		},
		{"SearchKey", domain.SearchKey, [][2]string{{" jose  maria", "José\u00a0María"}}, [][2]string{{"Jose", "Josh"}}},
		{
			"Skeleton", domain.Skeleton,
			[][2]string{
				{"Alex", "Alex\u2800"}, {"Alex", "\u0410lex"}, {"Alex", "AIex"}, {"Alex", "Al\u3164ex"}, {"Bob", "\u0412ob"},
				{"Bob", "B0B"}, {"Mia", "mia"}, {"Alex", "𝐀𝐥𝐞𝐱"}, {"A B", "A\u2800 B"},
			},
			[][2]string{{"Alex", "Alec"}, {"José", "Jose"}, {"Ali", "All"}, {"小明", "小红"}},
		},
	} {
		for _, pair := range c.same {
			if a, b := c.key(pair[0]), c.key(pair[1]); a != b {
				t.Errorf("%s tells %q apart, as %q and %q", c.name, pair, a, b)
			}
		}
		for _, pair := range c.different {
			if c.key(pair[0]) == c.key(pair[1]) {
				t.Errorf("%s takes %q for the same", c.name, pair)
			}
		}
	}
}
