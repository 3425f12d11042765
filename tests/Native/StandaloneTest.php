<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Exception;
use Flow\Native\Column;
use Flow\Native\CsvExtractor;
use Flow\Native\CsvLoader;
use Flow\Native\ParquetExtractor;
use Flow\Native\ParquetLoader;
use Flow\Native\Rows;
use PHPUnit\Framework\Attributes\DataProvider;
use ValueError;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;

/** The extension's classes, as a script uses them without the library. */
final class StandaloneTest extends NativeTestCase
{
    private const FLAT = [
        'id' => ['integer', [1, null, -3]],
        'a "name"' => ['string', ["a,\n\"b\"", '', '=1+1']],
        'size' => ['float', [1.5, -0.25, null]],
        'paid' => ['boolean', [true, false, null]],
        'total' => ['decimal(10,2)', ['1.50', null, '-0.01']],
        'day' => ['date', [19_724, 0, null]],
        'at' => ['datetime', [1_704_164_645_000_000, 1, null]],
    ];

    private const NESTED = [
        7 => ['integer', [7, 8, 9]],
        'tags' => ['list<string>', [['a', null], [], null]],
        'counts' => ['map<string, integer>', [['a' => 1], null, []]],
        'place' => ['structure{x: float, "a: b": list<date>}', [[1.0, [1]], null, [null, []]]],
    ];

    public static function loaders(): iterable
    {
        return ['CSV' => [CsvLoader::class], 'Parquet' => [ParquetLoader::class]];
    }

    public static function badFiles(): iterable
    {
        $good = "id,name\r\n" . str_repeat("1,\"a\r\nb\"\r\n", 60_000);

        return [
            'bad cell' => ["{$good}x,b\r\n2,c\r\n", ['line 120002', '"x" in "id"', 'integer']],
            'too few cells' => ["id,name\n1,a\n\n2\n", ['line 4', '1 cells']],
            'open quote' => ["id,name\n1,a\n2,\"b\n3,c\n", ['line 3', 'not closed']],
            'text after a quote' => ["id,name\n1,\"a\"b", ['line 2', 'after a closing quote']],
            'semicolons' => ["id;name\n1;a\n", ['";"', '"separator"']],
            'Latin-1' => ["id,name\n1,a\n2,\xe9\n", ['"name" in row 1', 'UTF-8']],
            'UTF-16' => [mb_convert_encoding("id,name\n", 'UTF-16LE'), ['UTF-8']],
            'gzip' => [gzencode("id,name\n1,a\n"), ['UTF-8']],
            'one name twice' => ["id,a,a\n1,2,3\n", ['two columns "a"']],
            'no such column' => ["key,name\n", ['no column "id"', '"key", "name"']],
        ];
    }

    public function test_script_with_nothing_but_the_extension_turns_a_lake_of_csv_into_parquet(): void
    {
        $this->file('in/year=2023/a.csv', "id\n1\n");
        $this->file('in/year=2024/a.csv', "id\n" . implode("\n", range(1, 200_000)));
        $script = <<<'PHP'
            chdir($argv[1]);
            $out = new Flow\Native\ParquetLoader('out.parquet', ['id' => 'integer'], ['compression' => 'zstd']);
            foreach ((new Flow\Native\Listing('in/year=*/*.csv'))->files(['year' => 2024]) as $path => $_) {
                $in = new Flow\Native\CsvExtractor($path, options: ['types' => ['id' => 'integer']]);
                while ($rows = $in->read()) $out->write($rows);
            }
            $out->close();
            [$in, $sum] = [new Flow\Native\ParquetExtractor('out.parquet'), 0];
            while ($rows = $in->read()) $sum += array_sum($rows->columns()[0]->physicals());
            echo $sum;
            PHP;

        self::assertSame('20000100000', $this->alone($script));
    }

    public function test_csv_comes_back_and_is_what_the_library_writes(): void
    {
        $schema = self::write(CsvLoader::class, $this->path('a.csv'), self::FLAT);
        self::write(ParquetLoader::class, $this->path('a.parquet'), self::FLAT);
        self::flow()
            ->read(from_parquet($this->path('a.parquet')))
            ->write(to_csv($this->path('b.csv')))
            ->run();

        self::assertSame(self::FLAT, self::read(new CsvExtractor($this->path('a.csv'), ['types' => $schema])));
        self::assertFileEquals($this->path('b.csv'), $this->path('a.csv'));
    }

    public function test_parquet_comes_back(): void
    {
        self::write(ParquetLoader::class, $path = $this->path('a.parquet'), self::FLAT + self::NESTED);

        self::assertSame(self::FLAT + self::NESTED, self::read(new ParquetExtractor($path)));
        self::assertSame(
            ['tags' => self::NESTED['tags'], 'id' => self::FLAT['id']],
            self::read(new ParquetExtractor($path, ['columns' => ['tags', 'id']])),
        );
    }

    public function test_csv_as_people_save_it_gives_the_rows_of_the_library(): void
    {
        $path = $this->file('a.csv', "\u{FEFF}\r\n\"item\"; note\r\n5\" disk; \"a;b\" \r\n\r\n;x");
        $expected = self::flow()->read(from_csv($path)->withSeparator(';'))->fetch()->toArray();
        $read = self::read(new CsvExtractor($path, ['separator' => ';']));

        self::assertSame(['item' => ['string', ['5" disk', null]], 'note' => ['string', ['a;b', 'x']]], $read);
        self::assertSame(array_column($expected, 'item'), $read['item'][1]);
        self::assertSame(['e00' => ['string', ['1', '2']]], self::read(new CsvExtractor($this->file('b.csv', "1\n2"), [
            'header' => false,
        ])));
        self::assertSame([], self::read(new CsvExtractor($this->file('c.csv', ''))));

        foreach (["a, b\n1, x\n", "a,b,\n1,x,\n"] as $text) {
            self::assertSame(
                ['a' => ['string', ['1']], 'b' => ['string', ['x']]],
                self::read(new CsvExtractor($this->file('d.csv', $text))),
            );
        }
    }

    /** @dataProvider badFiles */
    #[DataProvider('badFiles')]
    public function test_bad_csv_says_where_and_what(string $content, array $fragments): void
    {
        $path = $this->file('a.csv', $content);

        self::assertFails(
            Exception::class,
            [$path, ...$fragments],
            static fn() => self::read(new CsvExtractor($path, ['types' => ['id' => 'integer']])),
        );
    }

    /** @dataProvider loaders */
    #[DataProvider('loaders')]
    public function test_file_gets_its_name_only_when_it_is_whole(string $class): void
    {
        $path = $this->file('out/a', 'old');
        chmod($path, 0o600);
        $start = static function () use ($class, $path): object {
            $loader = new $class($path, ['id' => 'integer'], ['overwrite' => true]);
            $loader->write(Rows::of([Column::of('integer', [1])], 1));

            return $loader;
        };

        self::assertFails(Exception::class, '"overwrite"', static fn() => new $class($path, ['id' => 'integer']));
        $start();
        $failed = $start();
        self::assertFails(
            Exception::class,
            ['"id"', 'integer', 'row 1'],
            static fn() => $failed->write(Rows::of([Column::of('string', ['a'])], 1)),
        );
        self::assertFails(Exception::class, 'earlier failure', $failed->close(...));
        self::assertSame(['.', '..', 'a'], scandir(dirname($path)));

        $loader = $start();
        self::assertStringEqualsFile($path, 'old');
        $loader->close();
        clearstatcache();

        self::assertSame(['id' => ['integer', [1]]], self::read(self::extractorOf($class, $path)));
        self::assertSame([['.', '..', 'a'], 0o600], [scandir(dirname($path)), fileperms($path) & 0o777]);
    }

    /** @dataProvider loaders */
    #[DataProvider('loaders')]
    public function test_file_that_appears_meanwhile_is_kept(string $class): void
    {
        $loader = new $class($this->path('a'), ['id' => 'integer']);
        $path = $this->file('a', 'theirs');

        self::assertFails(Exception::class, 'exists', $loader->close(...));
        self::assertStringEqualsFile($path, 'theirs');
    }

    /** @dataProvider loaders */
    #[DataProvider('loaders')]
    public function test_file_without_rows_has_the_schema(string $class): void
    {
        (new $class($this->path('a'), ['id' => 'integer']))->close();

        self::assertSame(['id' => ['integer', []]], self::read(self::extractorOf($class, $this->path('a'))));
    }

    /** @dataProvider loaders */
    #[DataProvider('loaders')]
    public function test_fatal_error_leaves_nothing_and_a_fork_takes_nothing(string $class): void
    {
        $start = "\$loader = new {$class}(\$argv[1] . '/a', ['id' => 'integer']);";

        self::assertStringContainsString('memory', $this->alone(
            "{$start} str_repeat('x', 1 << 30);",
            ['memory_limit=16M'],
        ));
        self::assertSame(['.', '..'], scandir($this->path()));

        if (function_exists('pcntl_fork')) {
            self::assertSame('', $this->alone("{$start} pcntl_fork() or exit; pcntl_wait(\$_); \$loader->close();"));
            self::assertSame(['.', '..', 'a'], scandir($this->path()));
        }
    }

    public function test_open_basedir_holds(): void
    {
        $this->file('open/a.csv', '');
        $this->file('a.csv', "id\n");

        foreach (['CsvExtractor("../a.csv")', 'ParquetLoader("../b", ["id" => "date"])', 'Listing("../*")'] as $call) {
            self::assertStringContainsString('outside open_basedir', $this->alone(
                "chdir(\$argv[1] . '/open'); new Flow\\Native\\{$call};",
                ["open_basedir={$this->path('open')}"],
            ));
        }
    }

    public function test_bad_arguments_are_named(): void
    {
        [$path, $column] = [$this->path('a'), Column::of('integer', [1, 2])];
        $cases = [
            'no option "delimiter"' => static fn() => new CsvExtractor($path, ['delimiter' => ';']),
            '"separator" must be one byte' => static fn() => new CsvExtractor($path, ['separator' => ';;']),
            'no type "int"' => static fn() => new CsvLoader($path, ['id' => 'int']),
            'no type "decimal(2,3)"' => static fn() => Column::of('decimal(2,3)', []),
            'cannot hold "id"' => static fn() => new CsvLoader($path, ['id' => 'list<date>']),
            'no archives' => static fn() => new CsvLoader("{$path}.gz", ['id' => 'date']),
            'snappy, zstd' => static fn() => new ParquetLoader($path, ['id' => 'date'], ['compression' => 'zip']),
            'Value 1 is not' => static fn() => Column::of('integer', [1, '2']),
            'no row 2' => static fn() => $column->at(2),
            'no row 3' => static fn() => $column->slice(1, 3),
            'no row 4' => static fn() => $column->take([0, 4]),
            'of one type' => static fn() => Column::concat([$column, Column::of('float', [])]),
            'has 2 rows, not 3' => static fn() => Rows::of([$column], 3),
        ];

        foreach ($cases as $fragment => $call) {
            self::assertFails(ValueError::class, $fragment, $call);
        }

        self::assertFails(Exception::class, 'No such file', static fn() => new ParquetExtractor($path));
        self::assertFails(Exception::class, 'valid Parquet', fn() => new ParquetExtractor($this->file('a', 'id')));
        self::assertFails(
            Exception::class,
            'decimal(2,1)',
            fn() => self::write(ParquetLoader::class, $this->path('b'), [
                'total' => ['decimal(2,1)', ['1.0', '2.0', '100.0']],
            ]),
        );
    }

    private static function extractorOf(string $loader, string $path): object
    {
        return (
            $loader === CsvLoader::class
                ? new CsvExtractor($path, ['types' => ['id' => 'integer']])
                : new ParquetExtractor($path)
        );
    }

    /** The type and the values of each column. */
    private static function read(CsvExtractor|ParquetExtractor $extractor): array
    {
        $columns = array_map(static fn(string $type): array => [$type, []], $extractor->schema());

        while (($rows = $extractor->read()) !== null) {
            foreach (array_combine(array_keys($columns), $rows->columns()) as $name => $column) {
                array_push($columns[$name][1], ...$column->physicals());
            }
        }

        $extractor->close();

        return $columns;
    }

    private static function write(string $class, string $path, array $columns): array
    {
        $schema = array_map(static fn(array $column): string => $column[0], $columns);
        $loader = new $class($path, $schema);
        $loader->write(Rows::of(array_map(static fn(array $one): Column => Column::of(
            ...$one,
        ), array_values($columns)), 3));
        $loader->close();

        return $schema;
    }
}
