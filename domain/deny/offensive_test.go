package deny_test

import (
	"os"
	"strings"
	"testing"

	"parlor/domain/deny"
)

func TestOffensiveNamesAreCaught(t *testing.T) {
	for language, names := range map[string]string{
		"en": "fuck,xXfuckerXx,MotherFUCKER99,f u c k,F.U.C.K,fu ck,fuuuuck,ｆｕｃｋ,fück,fuсk,f*ck,f\u200buck,sh1thead,$hit,bullshit,b!tch," +
			"n1gg3r,a55,a s s,BigAss,asssss,Mr Asshole,c.u.n.t,Scunthorpe cunt,dickhead,Hitler88,blow job,🖕",
		"es": "Hijo de puta,elgilipollas,PUTA,shit", "fr": "grosconnard,Enculé,fils de pute", "de": "Arschloch123,derhurensohn,Entenficker,SCHEISSE",
		"pt-BR": "caralho,Filho da Puta", "ru": "Хуйло,распиздяй,сука", "zh-Hans": "大傻逼,操你妈", "zh-Hant": "大雞巴,幹你娘啦", "ja": "おまんこ,チンコ", "ko": "씨발놈아,개새끼",
		"ar": "شرموطة,يا عرص", "nl": "fuck",
	} {
		for name := range strings.SplitSeq(names, ",") {
			if !deny.Offensive(name, language) {
				t.Errorf("%s: %q is let through", language, name)
			}
		}
	}
}

func TestWellKnownTrapsAreLetThrough(t *testing.T) {
	const traps = "Scunthorpe,Penistone,Cassandra,Dick Van Dyke,Hancock,Cockburn,Cummings,Dickinson,Essex,Sussex,Titus,Assange,Analyst," +
		"Ana L.,Ana L,Anaïs,Thomas Scott,Smith,Sam S. M.,Matsushita,Yamashita,Kshitij,Harshit,Dikshit,Ishita,Shiitake,Nigel,Niger,Nazir," +
		"Montenegro,Therapist,Grape,Arsenal,Clitheroe,Lightwater,Atwater,Fukuda,Phuc,Bich,Slutsky,Wankel,Spicer,Kuntz,Classic,Player 455," +
		"Sam717,xX_Ada_Xx,Pinto,Concha,Con,Mama Bear,Pen Island,Henry III,メグロ,かなめ,王性初,张成人,김호로,Аманда,Эстебан," +
		"いたずら猫,メフィスト,女王様ペンギン,Fickert,Fickermann,Lümmel,Salopek,Merdan,Dildora,Lubitch,Hardcore Duck,La Heroína,Burro Falante,Колебать,老二"
	for language := range strings.FieldsSeq("en es fr de pt-BR ru zh-Hans ja ko ar") {
		for name := range strings.SplitSeq(traps, ",") {
			if deny.Offensive(name, language) {
				t.Errorf("%s: %q is refused", language, name)
			}
		}
	}
	if deny.Offensive("Schlampe", "en") {
		t.Error("a German word is refused in an English match")
	}
}

func TestCommonNamesAreLetThrough(t *testing.T) {
	file, err := os.ReadFile("testdata/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for line := range strings.Lines(string(file)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), ",")
		// Names in a row show what arises between a first name and a surname.
		for i := 1; i < len(fields); i++ {
			count++
			if deny.Offensive(fields[i]+" "+fields[max(1, i-1)], fields[0]) {
				t.Errorf("%s: %q is refused beside %q", fields[0], fields[i], fields[max(1, i-1)])
			}
		}
	}
	if count < 5000 {
		t.Errorf("only %d names were tried", count)
	}
}
