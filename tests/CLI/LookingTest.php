<?php

declare(strict_types=1);

namespace Flow\Tests\CLI;

use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Arrow\to_arrow;
use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\from_array;
use function Flow\Floe\DSL\to_floe;
use function Flow\Types\DSL\type_decimal;

/** @group slow */
#[Group('slow')]
final class LookingTest extends CommandTestCase
{
    public function test_read_prints_a_table_for_each_batch(): void
    {
        self::assertSame(
            [['name'], ['string'], ['Ada'], ['Bob'], ['name'], ['string'], ['Cy']],
            self::cells($this->printed('file:read orders.csv --input-file-batch-size 2 --output-columns=name')),
        );
        self::assertSame(
            ['2', 'Bob', 'null'],
            self::cells($this->printed(
                'read orders.csv --input-file-batch-size -1 --input-file-offset=1 --input-file-limit=1',
            ))[2],
        );
    }

    public function test_head_cuts_text_unless_told_not_to(): void
    {
        $this->file('long.csv', "text\n" . str_repeat(str_repeat('x', 30) . "\n", 12));

        self::assertSame(array_fill(0, 10, [
            str_repeat('x', 19) . '…',
        ]), array_slice(self::cells($this->printed('head long.csv')), 2));
        self::assertSame(
            [[str_repeat('x', 30)]],
            array_slice(self::cells($this->printed('head long.csv --rows=1 --output-truncate=-1')), 2),
        );
    }

    public function test_count_finds_the_format_of_a_dataset_a_pattern_and_a_file_with_no_extension(): void
    {
        $this->file('lake/day=1/a.jsonl', "{\"a\":1}\n{\"a\":2}\n");
        $this->file('lake/day=2/b.jsonl.gz', gzencode("{\"a\":3}\n"));
        $this->file('lake/_SUCCESS', '');
        $this->file('export', '[{"a":1},{"a":2},{"a":3},{"a":4}]');

        self::assertSame("3\n", $this->printed('count lake'));
        self::assertSame("2\n", $this->printed('file:rows:count lake/day=1/*'));
        self::assertSame("4\n", $this->printed('count export'));

        $this->file('lake/day=2/c.csv', "a\n1\n");
        $this->refused(2, 'it has jsonl and csv files', 'count lake');
    }

    public function test_a_printed_schema_can_be_shown_in_other_forms_and_read_with(): void
    {
        $json = $this->printed('schema --schema-all-strings orders.csv');
        $this->file('schema.json', $json);

        self::assertSame(
            ['id', 'string', 'true', '[]'],
            self::cells($this->printed('schema:format schema.json --output-table'))[1],
        );
        self::assertStringContainsString('|-- total: ?string', $this->printed('format - --output-ascii', $json));
        self::assertStringContainsString('float_schema(', $this->printed('file:schema orders.csv --output-php'));
        self::assertSame(
            "{\"id\":\"1\",\"name\":\"Ada\",\"total\":\"10.5\"}\n",
            $this->printed('head orders.csv --rows=1 --input-schema=schema.json --output-file-format=jsonl'),
        );
    }

    public function test_describe_takes_a_pipe(): void
    {
        $summary = json_decode(
            $this->printed('describe - --input-file-format=csv --output-file-format=json', self::ORDERS),
            true,
        );

        self::assertEquals([2, null, 8.875], array_column($summary, 'mean'));
    }

    public function test_analyze_reports_what_is_asked_for(): void
    {
        $report = $this->printed(
            'analyze orders.csv --stats-columns --stats-sources --stats-schema --input-file-batch-size=1000',
        );

        self::assertStringStartsWith("Rows: 3\n", $report);
        self::assertContains(['total', 'float', 'true', '[]'], self::cells($report));
        self::assertContains(['total', 'float', '1', '2', '7.25', '10.5', '', ''], self::cells($report));
        self::assertStringContainsString('CSVExtractor', $report);
    }

    public function test_diff_tells_by_its_exit_code_whether_rows_differ(): void
    {
        $this->file('new.csv', "name,id,total\nCy,3,7.25\nAda,1,11.5\nBob,2,\nBob,2,\n");
        $this->file(
            'same.json',
            '[{"id":3,"name":"Cy","total":7.25},{"id":1,"name":"Ada","total":10.5},{"id":2,"name":"Bob"}]',
        );

        self::assertSame("0 rows\n", $this->printed('diff orders.csv same.json'));
        self::assertSame(
            [3, "change,times,id,name,total\nremoved,1,1,Ada,10.5\nadded,1,2,Bob,\nadded,1,1,Ada,11.5\n", ''],
            $this->call('diff orders.csv new.csv --output-file-format=csv'),
        );

        [$code, $table] = $this->call('diff orders.csv - --on id --columns total', "id,total\n1,10.5\n2,4\n3,7.25\n");
        self::assertSame([3, [['2', 'changed', 'total', 'null', '4.0']]], [$code, array_slice(self::cells($table), 2)]);
        $this->refused(1, 'only one of them has "name"', 'diff orders.csv -', "id,total\n1,10.5\n");
    }

    public function test_diff_compares_columns_whose_types_differ(): void
    {
        $this->file('old.csv', "id,price\n1,9.50\n2,3.10\n");
        $this->file('new.csv', "id,price\n1,9.50\n2,ask\nx,1\n");
        $this->file('none.csv', "id,price\n");
        self::flow()
            ->read(from_csv($this->path('old.csv'))->withTypes(['price' => type_decimal(5, 2)]))
            ->write(to_floe($this->path('old.floe')))
            ->run();
        $diff = fn(string $line): array => $this->call("diff {$line} --output-file-format=csv");

        self::assertSame(
            [3, "id,change,columns,price,price_other\n2,changed,price,3.10,ask\nx,added,,,1\n", ''],
            $diff('old.csv new.csv --on=id'),
        );
        self::assertSame(
            [3, "change,times,id,price\nremoved,1,1,9.50\nremoved,1,2,3.10\n", ''],
            $diff('old.csv none.csv'),
        );
        self::assertSame([0, "change,times,id,price\n", ''], $diff('old.floe old.csv'));

        $this->file('days.csv', "day\n2024-01-02\n");
        $this->file('days.json', '[{"day":"2024-01-02"}]');
        $this->printed('convert days.csv days.floe');
        self::assertSame([0, "change,times,day\n", ''], $diff('days.floe days.json'));
    }

    public function test_diff_refuses_a_key_that_repeats(): void
    {
        $this->file('twice.csv', self::ORDERS . "3,Di,1\n");

        $this->refused(1, 'rows of "twice.csv" have the key 3', 'diff orders.csv twice.csv --on=id');
        self::assertSame("0 rows\n", $this->printed('diff twice.csv twice.csv --on=id --on=name'));
    }

    public function test_xml_with_no_node_path_gets_a_note(): void
    {
        $this->file('feed.xml', '<all><one>1</one><one>2</one></all>');
        [$code, $output, $errors] = $this->call('count feed.xml');

        self::assertSame([0, "1\n"], [$code, $output]);
        self::assertStringContainsString('--input-xml-node-path', $errors);
        self::assertSame("2\n", $this->printed('count feed.xml --input-xml-node-path=all/one'));
    }

    public function test_arrow_files_are_united_by_name(): void
    {
        self::requireExtension();

        foreach (['a', 'b'] as $name) {
            self::flow()
                ->read(from_array([[$name => 1]]))
                ->write(to_arrow($this->path("set/{$name}.arrow")))
                ->run();
        }

        self::assertSame("a,b\n1,\n,1\n", $this->printed('convert set - --schema-union-by-name'));
    }
}
