<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Tests\Support\Confined;
use Flow\Tests\Support\Mutations;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Excel\DSL\from_excel;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\infer_schema;

/**
 * @group once
 */
#[Group('once')]
final class BadFilesTest extends ExcelTestCase
{
    private const TABLE = ['Data' => [['id', 'name'], [1, 'a']]];

    private const XML_TOKENS = [
        '<',
        '>',
        '"',
        '/>',
        '</c>',
        '</row>',
        '&',
        '&#0;',
        '-1',
        '4294967295',
        '1e308',
        'XFD',
        '999999',
        "\xFF",
    ];

    public static function noWorkbooks(): iterable
    {
        $xlsx = HandMade::xlsx(self::TABLE);

        yield 'CSV' => ["id,name\n1,a\n", 'it is text, and no workbook. Read it with from_csv()'];
        yield 'HTML' => ["\u{FEFF} <html><table>", 'it is HTML or XML'];
        yield 'empty' => ['', 'it is empty'];
        yield 'archive' => [Zip::of(['a.csv' => 'id']), 'a ZIP archive or a document'];
        yield 'XLSB' => [Zip::of(['_rels/.rels' => 'Target="xl/workbook.bin"']), 'it is XLSB'];
        yield 'Word' => [HandMade::compound('WordDocument', ''), 'an Office file, but no workbook'];
        yield 'encrypted XLSX' => [HandMade::compound('EncryptedPackage', ''), 'it is encrypted'];
        yield 'encrypted XLS' => [HandMade::xls(HandMade::record(0x2F, "\0\0\1\2\3\4"), ''), 'it is encrypted'];
        yield 'encrypted ODS' => [
            Zip::of(HandMade::ods('') + ['META-INF/manifest.xml' => '<manifest:encryption-data/>']),
            'it is encrypted',
        ];
        yield 'cut off' => [substr(Zip::of($xlsx), 0, -30), 'damaged or cut off'];
        yield 'sheet cut off' => [Zip::of(['xl/worksheets/0.xml' => substr($xlsx['xl/worksheets/0.xml'], 0, -30)]
            + $xlsx), 'damaged or cut off'];
        yield 'wrong checksum' => [
            str_replace(pack('V', crc32($xlsx['xl/worksheets/0.xml'])), 'oops', Zip::of($xlsx)),
            'damaged',
        ];
        yield 'understated size' => [Zip::of($xlsx, ['xl/worksheets/0.xml' => 10]), 'damaged'];
    }

    /** @dataProvider noWorkbooks */
    #[DataProvider('noWorkbooks')]
    public function test_file_is_named_for_what_it_is(string $bytes, string $reason): void
    {
        $path = $this->file('a.xls', $bytes);

        self::assertFails(
            InvalidArgumentException::class,
            ["Cannot read \"{$path}\": ", $reason],
            static fn() => self::rows(from_excel($path)),
        );
    }

    public function test_damage_far_down_a_sheet_is_no_early_end(): void
    {
        $parts = HandMade::xlsx(['Data' => [['id'], ...array_chunk(range(1, 30_000), 1)]]);
        $parts['xl/worksheets/0.xml'] = str_replace('<row r="29000">', '<row r="5">', $parts['xl/worksheets/0.xml']);
        $source = from_excel($this->file('a.xlsx', Zip::of($parts)))->inferSchema(infer_schema()->sampleSize(10));

        foreach ([1, 2] as $threads) {
            $frame = data_frame(self::config()->threads($threads))->read($source);

            self::assertSame([['id' => 5001]], $frame->offset(5000)->limit(1)->toArray());
            self::assertFails(InvalidArgumentException::class, 'row 5 is out of place', $frame->count(...));
        }
    }

    public function test_limit_on_the_unpacked_size_can_be_set(): void
    {
        $parts = HandMade::xlsx(self::TABLE);
        [$source, $size] = [from_excel($this->file('a.xlsx', Zip::of($parts))), strlen(implode('', $parts))];

        self::assertCount(1, self::rows($source->withMaxUnpackedBytes($size)));
        self::assertFails(
            InvalidArgumentException::class,
            ['limit of ' . ($size - 1) . ' bytes', 'withMaxUnpackedBytes()'],
            static fn() => self::rows($source->withMaxUnpackedBytes($size - 1)),
        );
    }

    public function test_small_file_that_stands_for_gigabytes_is_refused(): void
    {
        $xlsx = HandMade::xlsx(self::TABLE);
        $cell = static fn(
            string $more,
            string $text = 'x',
        ): string => "<table:table-cell {$more}><text:p>{$text}</text:p></table:table-cell>";
        $number = static fn(int $row, int $column): string => HandMade::record(0x0203, pack(
            'vvve',
            $row,
            $column,
            0,
            1.5,
        ));
        $strings =
            HandMade::record(0xFC, pack('VVvC', 1, 1, 60_000, 0))
            . str_repeat(HandMade::record(0x3C, "\0" . str_repeat('x', 6000)), 10);
        $wideRow = $cell('table:number-columns-repeated="16384"');

        foreach ([
            'declared' => Zip::of($xlsx, ['xl/worksheets/0.xml' => 0xF000_0000]),

            'strings' => Zip::of(HandMade::xlsx(['Data' => [array_fill(0, 9000, ['shared', 0])]])
            + ['xl/sharedStrings.xml' => '<sst><si><t>' . str_repeat('x', 1 << 20) . '</t></si></sst>']),
            'ods-rows' => Zip::of(HandMade::ods(
                "<table:table-row table:number-rows-repeated=\"1000000\">{$wideRow}</table:table-row>",
            )),
            'ods-spaces' => Zip::of(HandMade::ods(
                '<table:table-row>' . $cell('', '<text:s text:c="4000000000"/>') . '</table:table-row>',
            )),
            'xls-corners' => HandMade::xls('', $number(0, 0) . $number(65_535, 1500)),
            'xls-strings' => HandMade::xls($strings, str_repeat(
                HandMade::record(0xFD, pack('vvvV', 0, 0, 0, 0)),
                100_000,
            )),
        ] as $name => $bytes) {
            $this->file("in/{$name}", $bytes);
        }

        $outcomes = $this->outcomes();

        self::assertCount(6, $outcomes);
        self::assertSame([], preg_grep('/: it unpacks to more than the limit of \d+/', $outcomes, PREG_GREP_INVERT));
    }

    public function test_strings_of_xls_go_on_in_the_next_record_at_another_width(): void
    {
        $strings =
            HandMade::record(0xFC, pack('VVvC', 2, 2, 4, 0) . 'na')
            . HandMade::record(0x3C, "\1m\0e\0" . pack('vCv', 1, 9, 1) . "\x7C\x01\0\0")
            . HandMade::record(0x3C, "\0\0");
        $cells = HandMade::record(0xFD, pack('vvvV', 0, 0, 0, 0)) . HandMade::record(0xFD, pack('vvvV', 1, 0, 0, 1));

        self::assertSame(
            [['name' => 'ż']],
            self::rows(from_excel($this->file('a.xls', HandMade::xls($strings, $cells)))),
        );
    }

    public static function damage(): iterable
    {
        yield 'XLSX' => ['xlsx', null];
        yield 'sheet' => ['xlsx', 'xl/worksheets/sheet2.xml'];
        yield 'styles' => ['xlsx', 'xl/styles.xml'];
        yield 'strings' => ['xlsx', 'xl/sharedStrings.xml'];
        yield 'workbook' => ['xlsx', 'xl/workbook.xml'];
        yield 'XLS' => ['xls', null];
        yield 'ODS' => ['ods', 'content.xml'];
    }

    /**
     * A part is damaged before it is packed, since its checksum would give that away.
     *
     * @dataProvider damage
     */
    #[DataProvider('damage')]
    public function test_damaged_file_is_read_or_refused_by_name(string $kind, ?string $part): void
    {
        $sample = __DIR__ . "/samples/libreoffice-1900.{$kind}";
        $parts = $part === null ? [] : Zip::parts($sample);
        $mutations = $part === null ? Mutations::of(file_get_contents($sample), [
                "\xFF\xFF",
                "\xFF\xFF\xFF\x7F",
                "\0\0",
                "\1\0\0\0",
                "\x3C\0",
                "\x0A\0",
            ]) : Mutations::of($parts[$part], self::XML_TOKENS);

        foreach ($mutations as $seed => $bytes) {
            $this->file("in/seed-{$seed}", $part === null ? $bytes : Zip::of([$part => $bytes] + $parts));
        }

        $outcomes = $this->outcomes();

        self::assertSameSize(Mutations::seeds(), $outcomes);
        self::assertSame([], preg_grep('~^read$|^Cannot read "[^"]*/seed-\d+"~', $outcomes, PREG_GREP_INVERT));
        self::assertNotSame([], array_diff($outcomes, ['read']));
    }

    /** @return list<string> */
    private function outcomes(): array
    {
        return explode("\n", Confined::call([ReadingJob::class, 'read'], [$this->path('in/*')], megabytes: 2048));
    }
}
