package words

import (
	"slices"
	"testing"
)

func TestUses(t *testing.T) {
	for _, c := range []struct {
		word       string
		uses, fair []string
	}{
		{"tea", []string{"TEA", "iced tea!", "(tea)", "tea-time", "ｔｅａ", "t\u200bea", "t.e.a", "teas", "tea’s", "'tea'", "我爱tea啊", "téa"},
			[]string{"steam", "teapot", "team", "tease", "ate a lot", "", "!!"}},
		{"ice cream", []string{"Ice-Cream", "icecream", "two ice  creams"}, []string{"ice", "cream on ice", "nice cream"}},
		{"Spider-Man", []string{"spiderman", "spider man's web"}, []string{"a spider", "a man"}},
		{"café", []string{"CAFE\u0301", "a cafe"}, []string{"cafeteria"}},
		{"boots", []string{"a boot"}, []string{"booth"}},
		{"cherry", []string{"cherries"}, []string{"cher"}},
		{"wolves", []string{"a wolf"}, nil},
		{"knife", []string{"knives"}, nil},
		{"bus", []string{"buses"}, []string{"bu", "business"}},
		{"car", []string{"cars"}, []string{"who cares", "scar"}},
		{"won", []string{"I won"}, []string{"I won't say"}},
		{"bean", []string{"b e a n", "a bean"}, []string{"it can be an ingredient"}},
		{"meat", nil, []string{"serve me at dinner"}},
		{"shell", nil, []string{"she'll find it on the beach"}},
		{"teapot", []string{"a tea pot"}, nil},
		{"make-up", []string{"make up", "makeup"}, nil},
		{"go", []string{"let's go"}, nil},
		{"eau", []string{"de l'eau"}, []string{"beau"}},
		{"McDonald's", []string{"mcdonalds", "McDonald’s"}, nil},
		{"Straße", []string{"STRASSE"}, nil},
		{"кот", []string{"мой КОТ"}, []string{"который"}},
		{"ёлка", []string{"елка"}, []string{"белка"}},
		{"ışık", []string{"IŞIK"}, nil},
		{"ねこ", []string{"ネコ"}, []string{"ねご"}},
		{"饺子", []string{"我爱吃饺子啊", "饺 子"}, []string{"包子", "水饺"}},
		{"T恤", []string{"白t恤"}, nil},
		{"ネコ", []string{"ﾈｺが好き"}, []string{"ネゴ"}},
		{"แมว", []string{"ฉันรักแมวมาก"}, []string{"หมา"}},
		{"커피", []string{"커피를 마셔요"}, []string{"커튼"}},
		{"🍎", []string{"red🍎!"}, []string{"🍐"}},
		{"", nil, []string{"", "anything"}},
	} {
		for _, clue := range c.uses {
			if !Uses(clue, c.word, "en") {
				t.Errorf("%q should use %q", clue, c.word)
			}
		}
		for _, clue := range c.fair {
			if Uses(clue, c.word, "en") {
				t.Errorf("%q should not use %q", clue, c.word)
			}
		}
	}
}

func TestAGuessIsComparedWhole(t *testing.T) {
	for word, c := range map[string]struct{ right, wrong []string }{
		"ice cream": {[]string{" Ice-Cream! ", "icecream", "ice creams"}, []string{"ice", "ice cream or cake", ""}},
		"café":      {[]string{"CAFE", "cafés"}, []string{"cafeteria", "tea cafe"}},
		"cherries":  {[]string{"cherry"}, []string{"cher"}},
		"饺子":        {[]string{"饺 子"}, []string{"饺子包子"}},
		"🍎":         {[]string{" 🍎"}, []string{"🍎🍐", "!"}},
	} {
		for _, guess := range append(c.right, c.wrong...) {
			if got := Compare(guess, word, "en") != Unlike; got != slices.Contains(c.right, guess) {
				t.Errorf("%q for %q: got %v", guess, word, got)
			}
		}
	}
}
