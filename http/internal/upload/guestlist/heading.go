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
	fullNameHeading = keyPattern(whose + `(?:full|display)?names?|(?:user)?nameoriginalname|vollständigername|nombre(?:completo|yapellidos?)?|` +
		`nom(?:complet|etprénom)?|nome(?:completo)?|имя|фио|полноеимя|姓名|名字|名|お?名前|氏名|이름|성명|الاسم(?:الكامل)?`)
	firstNameHeading = keyPattern(whose + `(?:first|given|fore)names?|vorname|prénoms?|primernombre|primeironome|الاسمالأول`)
	surnameHeading   = keyPattern(whose + `(?:last|family|sur)name|nachname|familienname|nomdefamille|(?:primer)?apellidos?|` +
		`sobrenome|apelido|últimonome|фамилия|姓|姓氏|名字|苗字|성|اسمالعائلة|الاسمالأخير|اللقب`)
	referenceHeading = keyPattern(whose + `(?:emails?|badges?|tickets?|references?|ref|barcodes?|usernames?|handles?|id|guests?|attendees?|` +
		`order|codes?|phone|mobile|registration|booking|seat)(?:address(?:es)?|adresse|numbers?|nummer|no|nr|id|codes?)?|` +
		`correo(?:electrónico)?|courriel|adresse(?:e?mail)|endereçodeemail|teléfono|téléphone|telefone?|código|número|nummer|billet|` +
		`(?:электронная)?почта|адресэлектроннойпочты|телефон|номер|билет|(?:电子)?(?:邮箱|邮件)|手机号?|电话|[编工票]号|` +
		`メール(?:アドレス)?|(?:電話|受付|チケット)?番号|이메일(?:주소)?|(?:전화)?번호|البريد(?:الإلكتروني)?|الرقم|(?:رقم)?الهاتف`)
	// numberHeading is a part of many headings over numbers, such as "Mitgliedsnummer".
	numberHeading = keyPattern(`.*(?:number|nummer|numéro|código|номер|番号|号|번호|رقم).*`)
	statusHeading = keyPattern(`.*(?:status|statut|estado|situação|статус|状态|状態|状況|ステータス|상태|حالة).*|state|état|approval|` + replyWords)
	// replyHeading is over a column in which "no" declines.
	replyHeading = keyPattern(replyWords)
)

const replyWords = `rsvp(?:status|response)?|response|attending|(?:will|are)you(?:be)?(?:attend|attending|come|coming)|going|` +
	`zusage|teilnahme|asistencia|présence|presença|участие|出欠|是否参加|참석여부|الحضور`

// keyPattern matches the whole of a cell's key.
func keyPattern(pattern string) *regexp.Regexp {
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

// columnsHeaded lists the numbers, from 1, of the visible columns that have such a heading.
func columnsHeaded(columns []table.Column, heading *regexp.Regexp) []int {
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
