<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;

/** Neither the file's name nor the settings of the process change what is read or written. */
final class SurroundingsTest extends CSVTestCase
{
    public static function paths(): array
    {
        return [
            ['REPORT.CSV'],
            ['sales (copy 2)/March [final].csv'],
            ['Ünï 数据/żółć.Csv'],
            ['a{b,c}/100% #1 + more?.csv'],
            ["caf\xE9/it's.csv"],
            ['a%20b/-x.csv'],
        ];
    }

    /** @dataProvider paths */
    #[DataProvider('paths')]
    public function test_reads_an_odd_path_and_its_directory(string $name): void
    {
        $path = $this->file($name, "v\n1\n");

        self::assertSame([1], self::valuesOf(from_csv($path)));
        self::assertSame([1], self::valuesOf(from_csv(dirname($path))));
    }

    public function test_ignores_the_locale_and_the_default_zone(): void
    {
        $source = $this->csv(
            "a;b;c;d;e;f\n1234.5678;1.234,5;2024-03-10 02:30:00;10 APRIL 2024;10/03/24 02:30;TRUE\n",
        )->withDateTimeFormat('d/m/y H:i');
        [$locale, $zone] = [setlocale(LC_ALL, '0'), date_default_timezone_get()];

        // The first that is installed. New York has no 02:30 on that day.
        setlocale(LC_ALL, 'tr_TR.UTF-8', 'de_DE.UTF-8', 'fr_FR.UTF-8', 'C.UTF-8');
        date_default_timezone_set('America/New_York');

        try {
            self::flow()
                ->read($source)
                ->write(to_csv($this->path('out.csv'), with_header: false))
                ->run();
        } finally {
            setlocale(LC_ALL, $locale);
            date_default_timezone_set($zone);
        }

        self::assertStringEqualsFile(
            $this->path('out.csv'),
            "1234.5678,1234.5,2024-03-10T02:30:00+00:00,2024-04-10,2024-03-10T02:30:00+00:00,true\n",
        );
    }
}
