package locale

import (
	"strings"
	"testing"
)

func TestABadEntryOfAcceptLanguageSpoilsNoOther(t *testing.T) {
	for header, want := range map[string]string{
		"de-DE,de;q=0.9,en_US@euro;q=0.8":        "de",
		"xx-!!,fr;q=0.5,ja":                      "ja",
		"en;q=high,ko;q=0.2":                     "ko",
		",, es-419 ,":                            "es",
		"??":                                     "en",
		"ru," + strings.Repeat("nl;q=0.1,", 100): "ru",
	} {
		if got := Named(header).Tag; got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
}

func TestChineseIsReadInTheScriptOfItsRegion(t *testing.T) {
	for want, headers := range map[string]string{
		"zh-Hant": "zh-TW zh-HK zh-MO zh-Hant zh-Hant-CN zh-Hant-HK zh-tw,zh;q=0.9,en;q=0.8 zh-HK,zh;q=0.9 zh-MO,zh;q=0.9",
		"zh-Hans": "zh zh-CN zh-SG zh-Hans zh-Hans-HK zh-CN,zh-TW;q=0.9",
	} {
		for header := range strings.FieldsSeq(headers) {
			if got := Named(header).Tag; got != want {
				t.Errorf("%q gives %s, want %s", header, got, want)
			}
		}
	}
}
