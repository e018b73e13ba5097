package table

import (
	"errors"
	"strings"
	"testing"

	"parlor/domain"
)

func TestAnEncodingIsAskedForAndNeverGuessed(t *testing.T) {
	for charset, c := range map[string]struct{ line, want string }{
		"windows-1250": {"Jan Dvo\xf8\xe1k", "Jan Dvořák"},
		"windows-1252": {"J\xfcrgen", "Jürgen"},
		"windows-1254": {"Ay\xfee", "Ayşe"},
		"macintosh":    {"J\x9frgen", "Jürgen"},
		"gbk":          {"\xc3\xa8\xb9\xb7", "猫狗"},
	} {
		file := []byte("Name\r\n" + c.line + "\r\n")
		_, err := Read(file, Choices{}, Limits{Rows: 2})
		refusal, _ := errors.AsType[*domain.Refusal](err)
		question, ok := errors.AsType[*CharsetError](err)
		if !ok || refusal.Field != "charset" || !strings.Contains(refusal.Message, "line 2") {
			t.Fatalf("%s unnamed: %v", charset, err)
		}
		if got := question.Sample(charset); got != c.want {
			t.Errorf("%s is offered as %q", charset, got)
		}
		read, err := Read(file, Choices{Charset: charset}, Limits{Rows: 2})
		if err != nil || read.Rows[1].Text != c.want {
			t.Errorf("%s named: %+v, %v", charset, read, err)
		}
	}
}

func TestAMarkOverrulesTheCharsetAndAWrongCharsetIsRefused(t *testing.T) {
	if d, err := decode([]byte("\ufeffé"), "windows-1250"); err != nil || d.text != "é" {
		t.Errorf("a marked file: %+v, %v", d, err)
	}
	for file, charset := range map[string]string{"caf\xe9": "utf-8", "caf\xe9,": "gbk", "\ufeffcaf\xe9": "", "a\x00b\x00": ""} {
		_, err := decode([]byte(file), charset)
		if refusal, ok := errors.AsType[*domain.Refusal](err); !ok || refusal.Field != "charset" {
			t.Errorf("%q as %q: %v", file, charset, err)
		}
	}
}
