package words

import (
	"os"
	"strings"
	"testing"

	"parlor/domain"
)

// judged is a word, with texts that count as it and texts that do not. Each list has | between its entries.
type judged struct{ language, word, yes, no string }

func check(t *testing.T, cases []judged, counts func(text, word, language string) bool) {
	t.Helper()
	for _, c := range cases {
		for want, texts := range map[bool]string{true: c.yes, false: c.no} {
			for text := range strings.SplitSeq(texts, "|") {
				if text != "" && counts(text, c.word, c.language) != want {
					t.Errorf("%s: %q for %q should be %v", c.language, text, c.word, want)
				}
			}
		}
	}
}

func TestACluesWordsInEachLanguage(t *testing.T) {
	check(t, []judged{
		{"en", "tea", "green teas", "I drink it in the morning"},
		{"en", "news", "bad news", "something new"},
		{"en", "glasses", "my glasses", "made of glass"},
		{"en", "dice", "roll the dice", "you may die"},
		{"en", "foot", "two feet", "football"},
		{"en", "doughnut", "donuts", "dough"},
		{"es", "té", "un té verde|tés", "te despierta"},
		{"es", "lápiz", "mis lápices", "la pizarra"},
		{"es", "sal", "con sal", "cuando sales de casa"},
		{"es", "lago", "los lagos", "la gorra"},
		{"fr", "dé", "un dé|deux dés", "plein de points|des points"},
		{"fr", "maïs", "du maïs", "jaune mais bon|en mai"},
		{"fr", "œuf", "des oeufs", "boeuf"},
		{"fr", "pomme de terre", "des pommes de terre", "une pomme"},
		{"de", "Käse", "Kaese|KASE", "Kasse"},
		{"de", "Ei", "zwei Eier", "ein Eis"},
		{"de", "Bär", "Bären|Baer", "in der Bar"},
		{"de", "Küche", "Küchen", "da backt man Kuchen"},
		{"pt-BR", "leão", "os leões", "leal"},
		{"ru", "собака", "с собакой|много собак", "собор"},
		{"ru", "пот", "весь в поту", "потом"},
		{"ru", "лето", "летом", "сто лет"},
		{"ar", "قهوة", "قهوه|أحب القهوة|بالقهوه|قهوتي", "مقهى"},
		{"ar", "مكتب", "في المكتب", "في المكتبة"},
		{"ar", "كرة القدم", "ألعب كرة قدم", "كرة السلة"},
		{"ja", "サイ", "サイは大きい|白いサイです|さいです|犀", "目が小さい|サイズが大きい|見てください|さいきん"},
		{"ja", "犬", "犬が好き|かわいいイヌ|いぬです", "いぬき"},
		{"ja", "手", "手で持つ", "上手に使う|使って"},
		{"ja", "アリ", "アリの巣", "足があります|ありがとう"},
		{"ja", "コーヒー", "アイスコーヒー|珈琲", "コピー"},
		{"ko", "말", "말이 빨라요|큰 말|말을 타요|말입니다", "정말 빨라요|주말에|양말|말랑말랑"},
		{"ko", "차", "차를 마셔요", "차이가 커요|자동차|차가워요"},
		{"ko", "고양이", "아기고양이", "그리고 양이 많아요"},
		{"zh-Hans", "马", "我会骑马|騎馬", "马上就到|在马路上"},
		{"zh-Hant", "馬", "我會騎馬|骑马", "馬上就到|在馬路上"},
		{"zh-Hant", "計程車", "搭計程車|坐的士", "公車"},
		{"zh-Hans", "大象", "非洲大象", "很难想象"},
	}, Uses)
}

func TestGuessesInEachLanguage(t *testing.T) {
	check(t, []judged{
		{"en", "doll", "a doll|The dolls!", "a|dollar|a doll or a robot"},
		{"en", "news", "the news", "new"},
		{"en", "new", "", "news"},
		{"en", "glasses", "a pair of glasses", "glass"},
		{"en", "glass", "glasses", ""},
		{"en", "bread", "some bread", "pan"},
		{"en", "long", "", "along"},
		{"en", "The Office", "office", "the"},
		{"en", "theater", "theatres", ""},
		{"en", "cactus", "cacti|cactuses", ""},
		{"en", "matches", "a match", ""},
		{"es", "té", "el te|tés", ""},
		{"es", "león", "los leones", "leo"},
		{"es", "lágrimas", "una lagrima", ""},
		{"fr", "cheval", "les chevaux", "cheveux"},
		{"fr", "huile", "de l’huile", ""},
		{"fr", "maïs", "le mais", "mai"},
		{"de", "Käse", "Kaese|der Kase", ""},
		{"de", "Hund", "Hunde|ein Hund", "Hand"},
		{"de", "Apfel", "Äpfel|Aepfel", ""},
		{"de", "Reis", "", "Reise"},
		{"de", "Nudeln", "Nudel", ""},
		{"de", "Museum", "Museen", ""},
		{"pt-BR", "anel", "os anéis", ""},
		{"pt-BR", "pão", "pães|o pao", ""},
		{"ru", "кошка", "кошки", "кошелёк"},
		{"ru", "лев", "львы", "левый"},
		{"ru", "носок", "носки", "нос"},
		{"ru", "часы", "", "час"},
		{"ar", "قهوة", "قهوه|القهوة", "قهر"},
		{"ar", "كلب", "الكلاب", "قلب"},
		{"ar", "مستشفى", "مستشفي", ""},
		{"ja", "犬", "いぬ|イヌ|犬です", "ねこ"},
		{"ja", "お茶", "茶|おちゃ", ""},
		{"ja", "エレベーター", "エレベータ|えれべーたー", ""},
		{"ja", "クモ", "蜘蛛|くも", "雲"},
		{"ko", "주스", "쥬스|주스요", "주소"},
		{"ko", "고양이", "고양이들", "고향"},
		{"zh-Hans", "猫", "貓|一只猫", "熊猫"},
		{"zh-Hant", "貓", "猫|一隻貓", "貓熊"},
		{"zh-Hant", "鳳梨", "凤梨|菠蘿|菠萝", "梨"},
		{"zh-Hant", "腳踏車", "單車|自行车|一台腳踏車", "電單車"},
		{"zh-Hant", "起司", "芝士|奶酪", "牛油"},
		{"zh-Hans", "冰淇淋", "冰激凌", "冰"},
		// A host's words may be in another language than the page.
		{"en", "Käse", "Kaese", ""},
		{"en", "犬", "いぬ", ""},
		{"ja", "doll", "a doll", ""},
	}, func(guess, word, language string) bool { return Compare(guess, word, language) != Unlike })
}

func TestNoCommonWordPassesForAWordOfTheWorldDeck(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/common.txt")
	if err != nil {
		t.Fatal(err)
	}
	common := map[string][]string{}
	for line := range strings.Lines(string(file)) {
		if language, list, ok := strings.Cut(line, ": "); ok {
			common[language] = append(common[language], strings.Fields(list)...)
		}
	}
	deck, _ := BuiltIn(World)
	for place := range deck.Pairs {
		for _, in := range Translations(World, place) {
			if len(common[in.Language]) < 120 {
				t.Fatalf("%s has too few common words", in.Language)
			}
			for _, word := range []string{in.A, in.B} {
				if !Uses(word, word, in.Language) {
					t.Errorf("%s: %q does not use itself", in.Language, word)
				}
				for _, found := range usingWord(common[in.Language], word, in.Language) {
					if domain.Fold(found) != domain.Fold(word) {
						t.Errorf("%s: the clue %q is refused for %q", in.Language, found, word)
					}
				}
			}
		}
	}
}

// usingWord halves the list, since nearly all of it is fair. The digit keeps neighbours from spelling a word.
func usingWord(clues []string, word, language string) []string {
	switch {
	case !Uses(strings.Join(clues, " 0 "), word, language):
		return nil
	case len(clues) == 1:
		return clues
	}
	half := len(clues) / 2
	return append(usingWord(clues[:half:half], word, language), usingWord(clues[half:], word, language)...)
}
