<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use DateTimeImmutable;
use Flow\ETL\Adapter\CSV\IO\Loader\CSVLoader;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

final class WriterTest extends CSVTestCase
{
    public function test_writes_values_as_text(): void
    {
        $row = ['an id' => 1, 'f' => 1.0, 'b' => false, 'n' => null, 'l' => [1.0, 2.5], 's' => 'C:\\'];

        self::assertSame("\"an id\",f,b,n,l,s\n1,1.0,false,,\"[1.0,2.5]\",C:\\\n", $this->written(
            [$row],
            $this->loader(),
        ));
    }

    public function test_quotes_as_fputcsv_does(): void
    {
        $row = [
            'plain',
            'a b',
            "a\tb",
            'a,b',
            'a;b',
            "a\nb",
            "a\rb",
            'a"b',
            "a'b",
            'a\\"b',
            'a\\\\""b',
            'a\\b',
            null,
            'ż',
            '1.5',
        ];

        foreach ([[',', '"', ''], [';', "'", ''], [',', '"', '\\'], ['.', '^', '']] as [
            $separator,
            $enclosure,
            $escape,
        ]) {
            $expected = fopen('php://memory', 'w+');
            fputcsv($expected, $row, $separator, $enclosure, $escape);
            $loader = $this
                ->loader()
                ->withHeader(false)
                ->withSeparator($separator)
                ->withEnclosure($enclosure)
                ->withEscape($escape);

            self::assertSame(
                stream_get_contents($expected, offset: 0),
                $this->written([array_combine(range('a', 'o'), $row)], $loader),
            );
        }
    }

    public function test_a_row_without_content_is_not_mistaken_for_a_blank_line(): void
    {
        self::assertSame("a\n\"\"\nx\n\"\" \n", $this->written([
            ['a' => null],
            ['a' => 'x'],
            ['a' => ''],
        ], $this->loader()));

        $rows = [['a' => null, 'b' => null], ['a' => null, 'b' => 1]];

        self::assertSame("a,b\n\"\",\n,1\n", $this->written($rows, $this->loader()));
        self::assertSame($rows, self::rows(from_csv($this->path('out.csv'))));
    }

    public function test_takes_line_ending_and_date_formats(): void
    {
        $moment = new DateTimeImmutable('2024-03-01T10:30:00.25Z');
        $rows = [['day' => $moment->setTime(0, 0), 'at' => $moment]];
        $schema = schema(date_schema('day'), datetime_schema('at', zone: 'Europe/Warsaw'));
        $custom = $this
            ->loader()
            ->withNewLineSeparator("\r\n")
            ->withDateFormat('d.m.Y')
            ->withDateTimeFormat('M j H:i:s.v');

        self::assertSame("day,at\n2024-03-01,2024-03-01T11:30:00.250000+01:00\n", $this->written(
            $rows,
            $this->loader(),
            $schema,
        ));
        self::assertSame("day,at\r\n01.03.2024,\"Mar 1 11:30:00.250\"\r\n", $this->written($rows, $custom, $schema));
    }

    public function test_writes_the_header_once(): void
    {
        $rows = array_map(static fn(int $n) => ['n' => $n], range(1, 5000));

        self::assertSame("n\n" . implode("\n", range(1, 5000)) . "\n", $this->written($rows, $this->loader()));
    }

    public function test_refuses_settings_that_would_run_cells_or_rows_together(): void
    {
        self::assertFails(InvalidArgumentException::class, 'separator', fn() => $this->loader()->withSeparator(''));
        self::assertFails(
            InvalidArgumentException::class,
            'new line',
            fn() => $this->loader()->withNewLineSeparator(''),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'differ',
            fn() => $this->written([['a' => 1]], $this->loader()->withSeparator('"')),
        );
    }

    public function test_refuses_a_name_that_promises_another_format(): void
    {
        foreach ([
            'a.xlsx' => '.csv',
            'a.PARQUET' => 'to_parquet()',
            'a.json.gz' => 'to_json()',
            'a.csv.zip' => '.zip',
        ] as $name => $hint) {
            self::assertFails(InvalidArgumentException::class, [$name, $hint], fn() => to_csv($this->path($name)));
        }

        self::flow()
            ->read(from_array([['a' => 1]]))
            ->write(to_csv($this->path('a.txt')))
            ->run();

        self::assertSame(['.', '..', 'a.txt'], scandir($this->path()));
    }

    public function test_a_stream_with_no_rows_gets_the_header(): void
    {
        $stream = fopen('php://memory', 'w+');
        self::flow()->read($this->csv("a,b\n1,2\n"))->filter(ref('a')->equals(2))->write(to_csv($stream))->run();

        self::assertSame("a,b\n", stream_get_contents($stream, offset: 0));
    }

    private function loader(): CSVLoader
    {
        return to_csv($this->path('out.csv'), new_line_separator: "\n")->saveMode(overwrite());
    }

    private function written(array $rows, CSVLoader $loader, mixed $schema = null): string
    {
        self::flow()->read(from_array($rows, $schema))->write($loader)->run();

        return file_get_contents($this->path('out.csv'));
    }
}
