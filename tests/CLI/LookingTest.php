<?php

declare(strict_types=1);

namespace Flow\Tests\CLI;

use PHPUnit\Framework\Attributes\Group;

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
}
