<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Adapter\Excel\IO\Extractor\ExcelReader;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;

/** The files are those of `tests/Interop/excel.py --samples`. */
final class SamplesTest extends ExcelTestCase
{
    private const SAMPLES = __DIR__ . '/samples';

    public static function samples(): iterable
    {
        foreach (glob(self::SAMPLES . '/*') as $path) {
            yield basename($path) => [$path];
        }
    }

    /** @dataProvider samples */
    #[DataProvider('samples')]
    public function test_price_list_reads_the_same_from_every_program_kind_and_epoch(string $path): void
    {
        $isCalculated = !str_contains($path, 'openpyxl');
        $source = from_excel($path)->withUnsavedFormulasAsNull(!$isCalculated);

        self::assertSame(
            [
                'sku' => 'string',
                'name' => 'string',
                'stock' => 'integer',
                'price' => 'float',
                'active' => 'boolean',
                'since' => 'date',
                'changed' => 'datetime',
                'opens' => 'time',
                'takes' => 'time',
                'gross' => $isCalculated ? 'float' : 'string',
            ],
            self::types($source),
        );
        self::assertSame(
            [
                [
                    '007',
                    'Żółw  & <co>',
                    12,
                    19.99,
                    true,
                    '2024-02-29',
                    '2024-02-29T12:30:05+00:00',
                    '08:30:00',
                    '36:00:00',
                    $isCalculated ? 39.98 : null,
                ],
                [
                    '010',
                    "two\nlines",
                    null,
                    5.0,
                    false,
                    '1999-12-31',
                    '1999-12-31',
                    '00:00:00',
                    '01:30:00',
                    $isCalculated ? 10.0 : null,
                ],
                ['1001', ' padded ', -3, 0.1, true, '1950-06-01', '2030-01-01T23:59:59+00:00', '23:59:59', null, null],
            ],
            array_map(array_values(...), self::rows($source)),
        );
    }

    /** @dataProvider samples */
    #[DataProvider('samples')]
    public function test_sheets_go_by_name_and_the_kind_by_content(string $path): void
    {
        $source = fn() => from_excel($this->file('renamed.ods', file_get_contents($path)));
        $kind = strtoupper(pathinfo($path, PATHINFO_EXTENSION));
        $rates = $source()->withSheetName('Rates')->withReader(constant(ExcelReader::class . "::{$kind}"));
        $other = $source()->withReader($kind === 'ODS' ? ExcelReader::XLSX : ExcelReader::ODS);

        self::assertSame(['Prices', 'Empty'], $source()->sheetNames());
        self::assertSame(['Rates', 'Prices', 'Empty'], $source()->sheetNames(withHidden: true));
        self::assertSame([['currency' => 'EUR', 'rate' => 4.25]], self::rows($rates));
        self::assertSame([], self::rows($source()->withSheetName('Empty')));
        self::assertFails(InvalidArgumentException::class, "it is {$kind}, and not", static fn() => self::rows($other));
        self::assertFails(
            InvalidArgumentException::class,
            'renamed.ods": it has no sheet "prices". Its sheets are: "Rates", "Prices", "Empty".',
            static fn() => self::rows($source()->withSheetName('prices')),
        );
    }

    public function test_folder_stands_for_workbooks_of_every_kind_and_not_for_their_locks(): void
    {
        foreach (['xlsx', 'xls', 'ods'] as $kind) {
            $this->file("in/prices.{$kind}", file_get_contents(self::SAMPLES . "/libreoffice-1900.{$kind}"));
        }

        $lock = $this->file('in/~$prices.xlsx', "\x02Jo" . str_repeat(' ', 162));
        $this->file('in/.~lock.prices.ods#', ',jo,host');

        self::assertCount(9, self::rows(from_excel($this->path('in'))));
        self::assertCount(3, self::rows(from_excel($this->path('in/*.xlsx'))));
        self::assertFails(InvalidArgumentException::class, 'is no XLSX', static fn() => self::rows(from_excel($lock)));
    }
}
