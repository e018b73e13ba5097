package locale

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

func newMatcher(languages []*Language) language.Matcher {
	var tags []language.Tag
	for _, l := range languages {
		tags = append(tags, l.tag)
	}
	return language.NewMatcher(tags)
}

// Match returns the language that suits a tag or an Accept-Language header, or nil.
func Match(wanted string) *Language {
	if strings.EqualFold(wanted, Pseudo.Tag) {
		return Pseudo
	}
	tags := parseAcceptLanguage(wanted)
	for i, tag := range tags {
		tags[i] = chineseByScript(tag)
	}
	_, i, confidence := matcher.Match(tags...)
	if confidence == language.No || len(tags) == 0 {
		return nil
	}
	return all[i]
}

// Named is Match, with English for a tag that matches nothing.
func Named(tag string) *Language {
	if l := Match(tag); l != nil {
		return l
	}
	return English
}

// chineseByScript turns zh-HK into zh-Hant. The matcher would take "zh-HK,zh", which
// browsers send, for Simplified, because only the second tag has an exact match.
func chineseByScript(tag language.Tag) language.Tag {
	if base, _, _ := tag.Raw(); base.String() != "zh" {
		return tag
	}
	script, _ := tag.Script()
	return language.Make("zh-" + script.String())
}

// parseAcceptLanguage leaves out the entries that it cannot read, where the library would refuse the whole header.
func parseAcceptLanguage(header string) []language.Tag {
	const longest = 200
	entries := strings.Split(header[:min(len(header), longest)], ",")
	if len(header) > longest {
		entries = entries[:len(entries)-1] // The cut may have taken its weight.
	}
	entries = slices.DeleteFunc(entries, func(entry string) bool {
		_, _, err := language.ParseAcceptLanguage(entry)
		return err != nil
	})
	tags, _, _ := language.ParseAcceptLanguage(strings.Join(entries, ",")) // Every entry has been read once.
	return tags
}
