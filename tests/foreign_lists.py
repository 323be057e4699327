"""Model-written result lists: for each language a query, and "title|snippet" lines for two meanings."""

LISTS = {
    "Chinese": (
        "苹果",
        """苹果公司发布新款手机|苹果公司今天发布了新款手机和笔记本电脑，芯片性能更强。
        苹果公司股价上涨|由于手机销量增长，苹果公司的股价创下新高。
        苹果手机评测|这款手机的屏幕和芯片都很出色，是苹果公司的旗舰产品。
        苹果电脑怎么选|苹果公司的笔记本电脑使用自研芯片，可以和手机同步。
        苹果公司的历史|从个人电脑到智能手机，这家科技公司改变了世界。""",
        """苹果的营养价值|苹果是常见的水果，含有丰富的维生素和膳食纤维。
        每天吃苹果的好处|这种水果富含维生素，膳食纤维有助于消化。
        红富士苹果|红富士是又甜又脆的水果，营养价值很高，秋天在果园采摘。
        苹果怎么保存|新鲜水果放进冰箱，可以减少维生素的流失。
        山东苹果丰收|果园里的水果已经成熟，口感香甜，营养丰富。""",
    ),
    "Japanese": (
        "マウス",
        """ワイヤレスマウスのおすすめ|パソコンに無線で接続できるワイヤレスマウスを比較します。
        マウスが動かないとき|パソコンの設定と電池を確認して、接続をやり直してください。
        ゲーム用マウスの選び方|ボタンの数と無線の速さで、パソコンの操作が変わります。
        マウスの設定を変える|パソコンの画面でボタンやカーソルの速さを設定できます。
        静かなマウス|ボタンの音が小さく、電池が長持ちするワイヤレスの製品です。""",
        """実験動物としてのマウス|マウスは遺伝子の研究に使われる代表的な実験動物です。
        マウスの遺伝子を解析|大学の研究チームが実験で老化に関わる遺伝子を発見した。
        マウスの飼育方法|研究施設では実験動物の餌と温度を毎日管理しています。
        マウスで新薬を試験|動物実験で、がん細胞が減ることを研究者が確かめた。
        マウスの脳と記憶|実験動物の神経細胞と遺伝子を調べる研究が進んでいる。""",
    ),
    "Russian": (
        "лук",
        """Репчатый лук: посадка и уход|Как вырастить репчатый лук на грядке и собрать хороший урожай.
        Когда убирать лук|Урожай репчатого лука убирают с грядки в августе и сушат.
        Лучшие сорта лука|Репчатый лук этих сортов даёт большой урожай в любом огороде.
        Чем подкормить лук|Полив и удобрения для грядки, чтобы урожай в огороде был выше.
        Лук под зиму|Посадка репчатого лука на грядку осенью: сроки и сорта.""",
        """Стрельба из лука|Стрельба из лука для начинающих: стрелы, тетива и мишень.
        Как выбрать спортивный лук|Для стрельбы по мишени важны натяжение тетивы и длина стрелы.
        Секция стрельбы из лука|Тренер научит держать тетиву и посылать стрелы точно в мишень.
        Блочный лук|Блоки облегчают натяжение тетивы, поэтому стрелы летят быстрее.
        Чемпионат по стрельбе из лука|Спортсмены выпускают стрелы в мишень с семидесяти метров.""",
    ),
    "German": (
        "Schloss",
        """Schloss und Park besichtigen|Das barocke Schloss des Königs bietet Führungen durch Säle und Park.
        Führungen im Schloss|Die Führungen zeigen die Säle, in denen der König im 18. Jahrhundert wohnte.
        Das Schloss am See|Der König ließ die Residenz mit ihrem Park im 19. Jahrhundert erbauen.
        Schloss Falkenau|Die barocke Residenz ist heute ein Museum mit Führungen und einem großen Park.
        Hochzeit im Schloss|Feiern Sie wie ein König: barocke Säle und ein Park für Ihre Gäste.""",
        """Schloss der Tür wechseln|Mit einem neuen Zylinder und drei Schlüsseln ist die Tür wieder sicher.
        Schlüssel steckt im Schloss|Klemmt der Schlüssel, öffnet man die Tür und tauscht den Zylinder.
        Schloss gegen Einbruch|Ein sicherer Zylinder an der Tür lässt sich nur mit dem Schlüssel öffnen.
        Schloss ölen|Ein Tropfen in den Zylinder, und der Schlüssel dreht sich wieder in der Tür.
        Elektronisches Schloss|Die Tür ohne Schlüssel öffnen und trotzdem vor Einbruch sicher sein.""",
    ),
    "Turkish": (
        "yüz",
        """Yüz için cilt bakımı|Kuru cilt için nemlendirici krem ve doğal maske önerileri.
        Yüz maskesi tarifleri|Evde cilt bakımı için bal ile hazırlanan doğal maske ve krem.
        Yüz nasıl temizlenir|Cilt bakımı temizlik ile başlar, sonra nemlendirici krem sürülür.
        En iyi yüz kremi|Hassas cilt için nemlendirici ve güneş koruyucu krem seçimi.
        Kışın yüz bakımı|Soğuk havada cilt bakımı: haftada bir maske ve her gün nemlendirici.""",
        """Yüz sayısı|Matematik dersinde yüz, üç basamaklı en küçük doğal sayı olarak öğretilir.
        Yüz tablosu ile sayma|İlkokul matematik dersinde her sayı için toplama ve çarpma alıştırmaları.
        Yüz ile çarpma|Bir sayı yüz ile çarpılınca sonuna iki sıfır eklenir: kolay matematik.
        Yüz ile bölme|Üç basamaklı bir sayı için bölme ve çarpma: ilkokul matematik konusu.
        Yüz kaç basamaklı|Bu sayı üç basamaklı olup iki sıfır içerir. Matematik soruları.""",
    ),
    # No stop list covers it.
    "Hungarian": (
        "egér",
        """Vezeték nélküli egér|Ez az egér a számítógép mellé való, és a gombok meg a görgő halkak.
        Nem működik az egér|Ha a számítógép nem látja, akkor az elem vagy a vezeték hibás.
        Egér játékhoz|A pontos érzékelő és a gombok miatt a számítógép gyorsabban kezelhető.
        Az egér beállítása|A számítógép menüjében a görgő és a gombok sebessége is állítható.
        Egér és billentyűzet|Vezeték nélküli készlet, amelyet a számítógép azonnal felismer.""",
        """A házi egér|Ez a kis rágcsáló az ember közelében él, és magvakat eszik.
        Egér van a kamrában|A rágcsáló ellen a csapda és a macska a legjobb, mert magvakat keres.
        Az erdei egér|Az éjjel mozgó rágcsáló az erdőben él, és a bagoly meg a macska vadászik rá.
        Meddig él az egér|A kis rágcsáló gyorsan szaporodik, de a macska és a csapda ritkítja.
        Egér a kertben|A rágcsáló a föld alatt él, ahol magvakat gyűjt a télre.""",
    ),
}


def foreign_results(language):
    """The query, and its two meanings' results in turn, with the ids `a0`, `b0`, `a1` and so on."""
    query, *meanings = LISTS[language]
    results = []
    for n, lines in enumerate(zip(*map(str.splitlines, meanings), strict=True)):
        for meaning, line in zip("ab", lines, strict=True):
            title, snippet = line.strip().split("|")
            results.append({"id": f"{meaning}{n}", "title": title, "snippet": snippet})
    return query, results
