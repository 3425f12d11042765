<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Runtime\Spark\Client\DataSink;
use Flow\ETL\Runtime\Spark\Client\DataSource;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\Tests\Cluster\Support\SessionTestCase;
use Flow\Tests\Support\EveryType;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\spark;
use function Flow\ETL\DSL\str_schema;

/** What goes to Spark and what comes back. */
final class SessionTest extends SessionTestCase
{
    public function test_values_of_every_type_come_back_as_they_went(): void
    {
        $rows = self::flow()->read(from_array(EveryType::rows())->withSchema(EveryType::schema()))->fetch();
        $session = self::session();
        $session->createViewOfRows('sent', $rows);

        self::assertSame(
            EveryType::exactly(self::flow()->read(from_rows($rows))),
            EveryType::exactly(
                self::flow()->read(from_rows(...$session->query('SELECT * FROM sent', [], $rows->schema()))),
            ),
        );
    }

    public function test_arguments_stay_values_and_rows_are_those_of_the_backend(): void
    {
        $row = ['text' => "'; \${env:HOME} \\ :zero ż", 'empty' => '', 'least' => PHP_INT_MIN, 'zero' => 0];
        $output = schema(str_schema('text'), str_schema('empty'), int_schema('least'), int_schema('zero'));
        $session = Session::open(spark(self::address()), new PhpBackend());
        [$rows] = [...$session->query('SELECT :text, :empty, :least, :zero', $row, $output)];

        self::assertSame([$row], $rows->toArray());
        self::assertInstanceOf(PhpColumn::class, $rows->columnList()[0]);
    }

    public function test_files_are_written_and_read_and_never_written_over(): void
    {
        [$session, $path] = [self::session(), 'file://' . $this->path('out')];
        $sink = new DataSink('parquet', $path, ['odd']);

        self::assertSame(5, $session->write('SELECT id, id % 2 AS odd FROM range(:count)', ['count' => 5], $sink));

        $session->createView('files', new DataSource('parquet', ["{$path}/odd=1"], 'id BIGINT', [], ['id * 10 AS n']));

        self::assertSame([10, 30], self::integers($session, 'SELECT n FROM files ORDER BY n'));
        self::assertSame(
            'PATH_ALREADY_EXISTS',
            self::assertFails(
                ClusterException::class,
                $this->path(),
                static fn() => $session->write('SELECT 1 AS id, 1 AS odd', [], $sink),
            )->errorClass,
        );
    }

    public static function failures(): iterable
    {
        yield 'a name' => ['SELECT missing', ClusterException::class, '`missing`'];
        yield 'an overflow' => [
            'SELECT id + 9223372036854775807 FROM range(2)',
            EvaluationException::class,
            'overflow',
        ];
        yield 'our own words' => ["SELECT raise_error('It is odd.')::BIGINT", EvaluationException::class, 'It is odd.'];
        yield 'a path' => ['SELECT * FROM parquet.`file:/no/such/file`', SourcePathException::class, '/no/such/file'];
        yield 'a type' => ["SELECT 'text'", ClusterException::class, 'column "n", of type integer'];
        yield 'a column more' => ['SELECT 1, 2', ClusterException::class, '2 columns in place of 1'];
    }

    /** @dataProvider failures */
    #[DataProvider('failures')]
    public function test_an_error_is_one_line_without_java(string $sql, string $class, string $fragment): void
    {
        $failure = self::assertFails($class, $fragment, static fn() => self::integers(self::session(), $sql));

        self::assertDoesNotMatchRegularExpression('/\n|org\.apache|java\.|try_add|SQLSTATE/', $failure->getMessage());
    }

    public function test_a_bad_cell_is_named_with_its_file(): void
    {
        [$session, $file] = [self::session(), $this->file('bad.csv', "1\nseven\n")];
        $session->createView('bad', new DataSource('csv', ["file://{$file}"], 'n BIGINT', ['mode' => 'FAILFAST']));

        self::assertFails(
            InvalidFileFormatException::class,
            [$file, 'seven'],
            static fn() => self::integers($session, 'SELECT n FROM bad'),
        );
    }

    public function test_text_that_is_not_utf8_is_refused_both_ways(): void
    {
        [$session, $output] = [self::session(), schema(str_schema('text'))];
        $rows = self::flow()
            ->read(from_array([['text' => 'a'], ['text' => "\xff"]])->withSchema($output))
            ->fetch();

        self::assertFails(
            EvaluationException::class,
            ['"text", row 1', 'UTF-8'],
            static fn() => $session->createViewOfRows('v', $rows),
        );
        self::assertFails(
            ClusterException::class,
            'UTF',
            static fn() => [...$session->query("SELECT X'FF'::STRING", [], $output)],
        );
    }

    public function test_tls_trusts_only_the_given_authority(): void
    {
        $relay = self::relay(usesTls: true);

        self::assertSame(
            [1],
            self::integers(self::session("{$relay->address()}/;ca_file={$relay->certificate()}"), 'SELECT 1'),
        );
        self::assertFails(
            ClusterException::class,
            ["Cannot reach Spark at {$relay->address()}", 'certificate'],
            static fn() => self::session("{$relay->address()}/;use_ssl=true"),
        );
    }
}
