<?php

declare(strict_types=1);

namespace Flow\Tests\Memory;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Flow\ETL\IO\Loader\StreamLoader\Output;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\to_output;
use function Flow\ETL\DSL\to_stream;

final class OutputTest extends FlowTestCase
{
    private const TABLE = <<<'TEXT'
        +---------+--------+
        |      id | amount |
        | integer |  float |
        +---------+--------+
        |       4 |    7.0 |
        +---------+--------+
        1 row

        TEXT;

    public static function outputs(): iterable
    {
        $schema = "schema\n|-- id: ?integer\n|-- amount: ?float\n";

        yield [Output::rows, self::TABLE];
        yield [Output::schema, $schema];
        yield [Output::rows_and_schema, self::TABLE . "\n" . $schema];
        yield [Output::rows_count, "Rows: 1\n"];
        yield [Output::column_count, "Columns: 2\n"];
        yield [Output::rows_and_column_count, "Rows: 1, Columns: 2\n"];
    }

    /** @dataProvider outputs */
    #[DataProvider('outputs')]
    public function test_printing_a_batch(Output $output, string $expected): void
    {
        $this->expectOutputString($expected);

        self::frame()->write(to_output(output: $output))->run();
    }

    public function test_cells_are_cut_and_stay_on_one_line(): void
    {
        $rows = self::flow()
            ->read(from_array([
                ['heading' => 'żółwiątko'],
                ['heading' => "a\nb"],
                ['heading' => "\xff"],
                ['heading' => null],
            ]))
            ->fetch();

        self::assertSame(<<<'TEXT'
            +-------+
            | head… |
            | stri… |
            +-------+
            | żółw… |
            |  a\nb |
            |  \xFF |
            |  null |
            +-------+
            4 rows
            Column head… has text that is not UTF-8. Give the reader the file's encoding with withEncoding().

            TEXT, (new AsciiTableFormatter())->format($rows, 5));
    }

    public function test_a_table_says_when_there_are_more_rows(): void
    {
        $frame = self::flow()->read(from_array([['n' => 2], ['n' => 1], ['n' => 0]]));
        $failing = $frame->withColumn('n', lit(2)->divide(ref('n')));

        self::assertStringEndsWith("+\n2 rows shown, and there are more\n", $frame->display(2));
        self::assertStringEndsWith("+\n3 rows\n", $frame->display(3));
        self::assertStringEndsWith("+\n2 rows shown, and there are more\n", $failing->display(2));
        self::assertFails(EvaluationException::class, 'zero', $failing->display(...));
        self::assertFails(
            EvaluationException::class,
            'zero',
            fn(): string => $failing->write(to_stream($this->path('w.txt')))->display(2),
        );
    }

    public function test_a_table_shows_no_value_as_another(): void
    {
        $frame = self::flow()
            ->read(from_array([
                ['n' => 2.5e-9, 's' => '', 'at' => new DateTimeImmutable('2031-05-06 07:08:09.25 Asia/Tokyo')],
                ['n' => -1.234_567_890_123_456_7e-100, 's' => null, 'at' => null],
                ['n' => 1.1 * 3, 's' => ' x', 'at' => null],
                ['n' => null, 's' => 'null', 'at' => null],
            ]));

        self::assertSame(<<<'TEXT'
            +--------------------------+--------+----------------------------------+
            |                        n |      s |                               at |
            |                    float | string |             datetime<Asia/Tokyo> |
            +--------------------------+--------+----------------------------------+
            |                   2.5e-9 |     "" | 2031-05-06T07:08:09.250000+09:00 |
            | -1.2345678901234567e-100 |   null |                             null |
            |       3.3000000000000003 |   " x" |                             null |
            |                     null | "null" |                             null |
            +--------------------------+--------+----------------------------------+
            4 rows

            TEXT, $frame->display());
    }

    public function test_a_stream_is_opened_anew_for_each_run(): void
    {
        $frame = self::frame()
            ->write(to_stream($this->path('w.txt')))
            ->write(to_stream($this->path('a.txt'), mode: 'a'));
        $frame->run();
        $frame->run();

        self::assertStringEqualsFile($this->path('w.txt'), self::TABLE);
        self::assertStringEqualsFile($this->path('a.txt'), self::TABLE . self::TABLE);
    }

    public function test_a_stream_that_cannot_be_opened_is_named(): void
    {
        $path = $this->path('missing/out.txt');

        self::assertFails(RuntimeException::class, $path, self::frame()->write(to_stream($path))->run(...));
    }

    private static function frame(): DataFrame
    {
        return self::flow()->read(from_array([['id' => 4, 'amount' => 7.0]]));
    }
}
