<?php

declare(strict_types=1);

namespace Flow\Tests\CLI;

use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

/** @group slow */
#[Group('slow')]
final class ConvertTest extends CommandTestCase
{
    public static function formats(): iterable
    {
        foreach (['tsv', 'json', 'ndjson.gz', 'floe'] as $extension) {
            yield $extension => ["out.{$extension}", false];
        }

        foreach (['parquet', 'arrow', 'xlsx', 'ods'] as $extension) {
            yield $extension => ["out.{$extension}", true];
        }

        yield 'xml' => ['out.xml', false, '', ' --input-xml-node-path=rows/row --input-xml-columns'];
        yield 'delta' => ['table', true, ' --output-file-format=delta'];
    }

    /** @dataProvider formats */
    #[DataProvider('formats')]
    public function test_rows_come_back_from_each_format(
        string $name,
        bool $isNative,
        string $writing = '',
        string $reading = '',
    ): void {
        $isNative && self::requireExtension();

        self::assertSame('', $this->printed("convert orders.csv {$name}{$writing}"));
        self::assertSame(self::ORDERS, $this->printed("file:convert {$name} -{$reading}"));
    }

    public function test_a_binary_format_goes_through_pipes(): void
    {
        $format = extension_loaded('flow_php') ? 'parquet' : 'floe';
        $bytes = $this->printed("convert - - --output-file-format={$format}", gzencode(self::ORDERS));

        self::assertSame(self::ORDERS, $this->printed('convert - -', $bytes));
        $this->refused(1, '"standard input"', "count - --input-file-format={$format}", substr($bytes, 0, 40));
    }

    public function test_options_reach_the_reader_and_the_writer(): void
    {
        $this->file('old.txt', "K\xF6ln;'a;b';2024-01-05T09:30:00Z\n");
        $this->file('api.json', '{"data":[{"id":1,"at":"x"}]}');

        self::assertSame("Köln\ta;b\t05.01.2024\r\n", $this->printed(
            "convert old.txt - --input-file-format=csv --input-csv-header false --input-csv-separator=; --input-csv-enclosure=' "
            . '--input-encoding=Windows-1252 --output-csv-header=no --output-csv-separator=\t '
            . '--output-csv-new-line-separator=\r\n --output-csv-date-time-format=d.m.Y',
        ));
        self::assertXmlStringEqualsXmlString(
            '<all><one><id>1</id><at>x</at></one></all>',
            $this->printed(
                'convert api.json - --input-json-pointer=/data --output-file-format=xml --output-xml-root-element=all --output-xml-row-element=one',
            ),
        );
    }

    public function test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(): void
    {
        $out = $this->file('out.jsonl', 'precious');
        $this->file('bad.csv', "id,name\n1,Ada\n2,\"Bob\n");

        $this->refused(1, '--output-overwrite', 'convert orders.csv out.jsonl');
        $this->refused(1, 'bad.csv', 'convert bad.csv out.jsonl --output-overwrite');
        self::assertStringEqualsFile($out, 'precious');

        self::assertStringStartsWith(
            "Rows: 3\n",
            $this->printed('convert --output-overwrite orders.csv out.jsonl --analyze'),
        );
        self::assertCount(3, file($out));
    }

    public function test_a_conversion_is_native_whatever_batch_size_is_given(): void
    {
        self::requireExtension();
        [$code, $output, $profile] = $this->call(
            'convert orders.csv out.parquet --input-file-batch-size=100 --profile',
        );

        self::assertSame([0, ''], [$code, $output]);
        self::assertSame(2, preg_match_all('/Runs: natively$/m', $profile));
        self::assertStringNotContainsString('in PHP', $profile);
    }
}
