package guestlist

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"parlor/domain"
	"parlor/http/internal/upload/table"
)

// maxHeadingBytes is more than any known heading has.
const maxHeadingBytes = 120

// whose is what may stand before a heading, as in "Attendee first name".
const whose = `(?:(?:whatis)?your|guest|attendee(?:name)?|participant|registrant|member|ticket|contact|user|work)?`

// These headings are model-written, for the languages of the pages.
var (
	fullNameHeading = spelled(whose + `(?:full|display)?names?|(?:user)?nameoriginalname|vollständigername|nombre(?:completo|yapellidos?)?|` +
		`nom(?:complet|etprénom)?|nome(?:completo)?|имя|фио|полноеимя|姓名|名字|名|お?名前|氏名|이름|성명|الاسم(?:الكامل)?`)
	firstNameHeading = spelled(whose + `(?:first|given|fore)names?|vorname|prénoms?|primernombre|primeironome|الاسمالأول`)
	surnameHeading   = spelled(whose + `(?:last|family|sur)name|nachname|familienname|nomdefamille|(?:primer)?apellidos?|` +
		`sobrenome|apelido|últimonome|фамилия|姓|姓氏|名字|苗字|성|اسمالعائلة|الاسمالأخير|اللقب`)
	referenceHeading = spelled(whose + `(?:emails?|badges?|tickets?|references?|ref|barcodes?|usernames?|handles?|id|guests?|attendees?|` +
		`order|codes?|phone|mobile|registration|booking|seat)(?:address(?:es)?|adresse|numbers?|nummer|no|nr|id|codes?)?|` +
		`correo(?:electrónico)?|courriel|adresse(?:e?mail)|endereçodeemail|teléfono|téléphone|telefone?|código|número|nummer|billet|` +
		`(?:электронная)?почта|адресэлектроннойпочты|телефон|номер|билет|(?:电子)?(?:邮箱|邮件)|手机号?|电话|[编工票]号|` +
		`メール(?:アドレス)?|(?:電話|受付|チケット)?番号|이메일(?:주소)?|(?:전화)?번호|البريد(?:الإلكتروني)?|الرقم|(?:رقم)?الهاتف`)
	// numberHeading is a part of many headings over numbers, such as "Mitgliedsnummer".
	numberHeading = spelled(`.*(?:number|nummer|numéro|código|номер|番号|号|번호|رقم).*`)
	statusHeading = spelled(`.*(?:status|statut|estado|situação|статус|状态|状態|状況|ステータス|상태|حالة).*|state|état|approval|` + replyWords)
	// replyHeading is over a column in which "no" declines.
	replyHeading = spelled(replyWords)
)

const replyWords = `rsvp(?:status|response)?|response|attending|(?:will|are)you(?:be)?(?:attend|attending|come|coming)|going|` +
	`zusage|teilnahme|asistencia|présence|presença|участие|出欠|是否参加|참석여부|الحضور`

// spelled matches the whole of a cell's key.
func spelled(pattern string) *regexp.Regexp {
	return regexp.MustCompile("^(?:" + domain.WordKey(pattern) + ")$")
}

// keyOf is a cell's letters and digits, without case and accents. A long cell has none.
func keyOf(cell string) string {
	if len(cell) > maxHeadingBytes {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, domain.WordKey(cell))
}

// headed numbers, from 1, the visible columns that have such a heading.
func headed(columns []table.Column, heading *regexp.Regexp) []int {
	var found []int
	for i, c := range columns {
		if !c.Hidden && heading.MatchString(keyOf(c.Heading)) {
			found = append(found, i+1)
		}
	}
	return found
}

func isNameHeading(cell string) bool {
	key := keyOf(cell)
	return fullNameHeading.MatchString(key) || firstNameHeading.MatchString(key) || surnameHeading.MatchString(key)
}

// isHeading reports a usual heading, or one by which the host has picked a column.
func (c Choices) isHeading(cell string) bool {
	if _, err := strconv.Atoi(cell); err == nil || cell == "" {
		return false // A number picks a column by its place.
	}
	isPicked := func(pick string) bool { return strings.EqualFold(cell, strings.TrimSpace(pick)) }
	return referenceHeading.MatchString(keyOf(cell)) || isNameHeading(cell) || slices.ContainsFunc([]string{c.Reference, c.Name}, isPicked)
}

// guessNames returns the columns of a name's two parts, from 1, in the order in which they are said.
// A plain "Name" is whichever part the other column is not.
func guessNames(columns []table.Column, body []table.Row) (name, surname int) {
	first := func(found []int, but int) int {
		for _, column := range found {
			if column != but {
				return column
			}
		}
		return 0
	}
	given := first(headed(columns, firstNameHeading), 0)
	family := first(headed(columns, surnameHeading), 0)
	plain := first(headed(columns, fullNameHeading), family)
	switch {
	case given > 0 && family > 0 && countFilled(body, given-1) >= countFilled(body, plain-1):
		return given, family
	case given > 0 && family > 0:
		return plain, 0
	case given > 0:
		return given, plain
	case plain == 0:
		return family, 0
	case family > 0 && strings.ContainsFunc(columns[family-1].Heading, isEastAsian):
		return family, plain
	}
	return plain, family
}

func isEastAsian(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }

func countFilled(rows []table.Row, column int) int {
	filled := 0
	for _, r := range rows {
		if r.Cell(column) != "" {
			filled++
		}
	}
	return filled
}

// wholeName joins a name's parts, unless one of them is the whole name already.
func wholeName(first, second string) string {
	switch {
	case strings.HasSuffix(first, " "+second):
		return first
	case strings.HasPrefix(second, first+" "):
		return second
	}
	return first + " " + second
}
