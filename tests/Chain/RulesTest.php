<?php

declare(strict_types=1);

namespace Flow\Tests\Chain;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\ConstraintViolationException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Functions\String\StringStyles;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Parity\User\Fingerprint;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;
use function Flow\ETL\Adapter\Text\from_text;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\discover_pivot_values;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\rename_style;
use function Flow\ETL\DSL\row_number;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\ETL\DSL\window;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** `check()`, and the loader of rejects that it shares with the readers. */
final class RulesTest extends FlowTestCase
{
    private const PRICES = "sku,price\nA,5\nB,-1\n\"C\nc\",oops\n\n,\"7\"\n,-2\nF,\nG,9\n";

    public function test_a_row_that_breaks_rules_is_one_reject_with_all_their_reasons(): void
    {
        $rejects = [];
        $rows = $this
            ->prices(to_array($rejects))
            ->check([
                'price is not positive' => ref('price')->greaterThan(0),
                'no sku' => static fn(array $row) => array_keys(array_filter($row, is_string(...))) === ['sku'],
            ], rejects: to_array($rejects))
            ->fetch();

        self::assertSame([['sku' => 'A', 'price' => 5], ['sku' => 'G', 'price' => 9]], $rows->toArray());
        self::assertSame([4, 3, 7, 8, 9], array_column($rejects, 'line'));
        self::assertSame(
            ['price is not positive', 'no sku', 'price is not positive; no sku', 'price is not positive'],
            array_column(array_slice($rejects, 1), 'reason'),
        );
        self::assertSame(
            [
                'uri' => $rejects[0]['uri'],
                'offset' => 14,
                'line' => 3,
                'reason' => 'price is not positive',
                'record' => '{"sku":"B","price":-1}',
                'fields' => ['B', '-1'],
            ],
            $rejects[1],
        );
    }

    public function test_one_file_takes_bad_records_and_the_rejects_of_several_checks(): void
    {
        $loader = to_csv($this->path('rejects.csv'));
        $this
            ->prices($loader)
            ->check(['no sku' => ref('sku')->isNotNull()], $loader)
            ->select('price')
            ->check(['cheap' => ref('price')->greaterThan(5)], $loader)
            ->run();

        $written = self::flow()
            ->read(from_csv($this->path('rejects.csv')))
            ->fetch();

        self::assertSame([4, 7, 8, 2, 3, 9], $written->reduceToArray('line'));
    }

    public function test_without_a_loader_the_first_such_row_throws_after_those_before_it(): void
    {
        $frame = $this->prices()->check(['price is not positive' => ref('price')->greaterThan(0)]);

        self::assertSame([['sku' => 'A', 'price' => 5]], $frame->fetch(1)->toArray());
        self::assertFails(
            ConstraintViolationException::class,
            ['Row 1 violates "price is not positive": line 3 of "', 'prices.csv" has {"price":-1}.'],
            $frame->select('sku')->run(...),
        );
    }

    public static function verbs(): iterable
    {
        $other = static fn() => self::flow()->read(from_array([['key' => 'B'], ['key' => 'G']]));

        yield 'filter' => [static fn(DataFrame $frame) => $frame->filter(ref('sku')->notEquals('A'))];
        yield 'select' => [static fn(DataFrame $frame) => $frame->select('price', 'sku')->drop('sku')];
        yield 'computed' => [static fn(DataFrame $frame) => $frame->select('price', ref('sku')->lower()->as('low'))];
        yield 'own function' => [static fn(DataFrame $frame) => $frame->withColumn('all', new Fingerprint())];
        yield 'closures' => [
            static fn(DataFrame $frame) => $frame->filter(
                static fn(array $row) => \count($row) === 2,
            )->withColumn('keys', static fn(array $row) => implode(',', array_keys($row))),
        ];
        yield 'sample' => [
            static fn(DataFrame $frame) => $frame->sample(50, seed: 1)->dropDuplicates('sku', keep: 'last'),
        ];
        yield 'sort' => [static fn(DataFrame $frame) => $frame->sortBy(ref('price')->desc())->offset(1)->limit(9)];
        yield 'rename' => [static fn(DataFrame $frame) => $frame->renameEach(rename_style(StringStyles::SNAKE))];
        yield 'join' => [static fn(DataFrame $frame) => $frame->join($other(), join_on(['sku' => 'key']), 'inner')];
        yield 'union' => [static fn(DataFrame $frame) => $other()->unionByName($frame)];
        yield 'distinct' => [static fn(DataFrame $frame) => $frame->dropDuplicates('sku')];
        yield 'window' => [
            static fn(DataFrame $frame) => $frame->withColumn('n', row_number()->over(window()->orderBy('price'))),
        ];
    }

    /** @dataProvider verbs */
    #[DataProvider('verbs')]
    public function test_the_line_follows_its_row_unseen(Closure $verbs): void
    {
        $rejects = [];
        $frame = $verbs($this->prices());
        $checked = $frame->check(['odd' => ref('price')->notSame(-1)], to_array($rejects));

        self::assertEquals($frame->filter(ref('price')->notSame(-1))->fetch(), $checked->fetch());
        self::assertSame([3], array_column($rejects, 'line'));
        self::assertSame($frame->schema()->names(), array_keys(json_decode($rejects[0]['record'], true)));
    }

    public function test_the_elements_of_a_document_keep_their_numbers_and_lines_across_blocks(): void
    {
        [$dice, $expected, $text] = [new Randomizer(new Mt19937(2)), [], "{\"a\": 1,\n\"items\": ["];

        for ($n = 1; $n < 400; $n++) {
            $text .= ($n === 1 ? '' : ',') . ['', '', ' ', "\n", "\r\n  ", "\r", "\n\n"][$dice->getInt(0, 6)];
            $expected[] = [$n, 1 + preg_match_all('/\r\n?|\n/', $text)];
            // The engine leaves a block with an integer in quotes to PHP.
            $text .= ($n % 90) === 0 ? "{\"n\":\n\"{$n}\"}" : "{\"n\":{$n}\n}";
        }

        foreach (['a.json' => "{$text}]}", 'a.json.gz' => gzencode("{$text}]}")] as $name => $bytes) {
            $rejects = [];
            $report = data_frame(self::config()->morselRows(5)->threads(3))
                ->read(from_json($this->file($name, $bytes), '/items', schema: schema(int_schema('n'))))
                ->check(['never' => lit(false)], to_array($rejects))
                ->run(analyze: true);

            self::assertSame($expected, array_map(static fn(array $reject) => [
                $reject['offset'],
                $reject['line'],
            ], $rejects));
            self::assertSame(self::backend()->isNative() ? [4] : [], array_values($report->declines()));
        }
    }

    public static function texts(): iterable
    {
        $schema = schema(int_schema('n'), str_schema('s', nullable: true));
        $csv = static fn(string $path) => from_csv($path, schema: $schema);
        $cells = static fn(int $n, Randomizer $dice) => $n . [',a', ",\"b\nc\r\nd\"", ',', ',"é"'][$dice->getInt(0, 3)];
        $object = static fn(int $n) => "{\"n\": {$n}}";
        $lines = static fn(string $path) => from_json_lines($path)->withSchema($schema);

        foreach (["\n", "\r\n", "\r"] as $break) {
            yield ['csv', $csv, "n,s{$break}", $cells, $break, 'x,y'];
            yield ['txt', static fn(string $path) => from_text($path), '', strval(...), $break, null];
        }

        yield ['csv.gz', $csv, "title\n\nn,s\n", $cells, "\n", '1,2,3'];
        yield ['csv', $csv, "n,s\n", static fn(int $n) => ($n % 50) === 0 ? "+0{$n},a" : "{$n},a", "\n", null];
        yield ['csv', $csv, "n,s\n", static fn(int $n) => ($n % 50) === 0 ? "+0{$n},a" : "{$n},a", "\n", 'x,y'];
        yield ['jsonl', $lines, '', $object, "\n", '{"n": "x"}'];
        yield ['jsonl.gz', $lines, '', $object, "\r\n", '{"n": 1'];
        yield ['jsonl', $lines, '', $object, "\n", null];
    }

    /** @dataProvider texts */
    #[DataProvider('texts')]
    public function test_places_are_right_across_blocks_files_and_bad_records(
        string $extension,
        Closure $reader,
        string $header,
        Closure $record,
        string $break,
        ?string $bad,
    ): void {
        [$dice, $expected, $rejects, $ignored] = [new Randomizer(new Mt19937(1)), [], [], []];

        foreach (['a', 'b'] as $name) {
            for ($text = $header, $n = 1; $n < 400; $n++) {
                $text .= $n > 30 && $extension !== 'txt' && $dice->getInt(0, 20) === 0 ? $break : '';
                $text .= $n > 30 && $bad !== null && $dice->getInt(0, 20) === 0 ? $bad . $break : '';
                $expected[] = ["{$name}.{$extension}", strlen($text), 1 + preg_match_all('/\r\n?|\n/', $text)];
                $text .= ($extension === 'txt' ? $record($n) : $record($n, $dice)) . $break;
            }

            $this->file("in/{$name}.{$extension}", str_ends_with($extension, 'gz') ? gzencode($text) : $text);
        }

        $source = $reader($this->path('in'));
        data_frame(self::config()->morselRows(5)->threads(3))
            ->read($bad === null ? $source : $source->withCorruptedRecords(to_array($ignored)))
            ->check(['never' => lit(false)], to_array($rejects))
            ->run();

        self::assertSame($expected, array_map(static fn(array $reject) => [
            basename($reject['uri']),
            $reject['offset'],
            $reject['line'],
        ], $rejects));
    }

    public function test_other_sources_tell_what_they_know(): void
    {
        $rows = [['n' => 1], ['n' => 2], ['n' => 3]];
        self::flow()
            ->read(from_array($rows))
            ->write(to_floe($this->path('n.floe')))
            ->run();
        $place = static function (Extractor $source, ?Closure $verbs = null): array {
            $rejects = [];
            $frame = self::flow()->read($source)->filter(ref('n')->greaterThan(1));
            ($verbs === null ? $frame : $verbs($frame))->check([
                'big' => ref('n')->lessThan(3),
            ], to_array($rejects))->run();

            return array_map(static fn(array $bad) => [
                basename($bad['uri'] ?? '-'),
                $bad['offset'],
                $bad['line'],
            ], $rejects);
        };
        $document = from_json($this->file('n.json', "[\n{\"n\": 1},\n\n{\"n\": 3}]"));

        self::assertSame([['-', 3, null]], $place(from_array($rows)));
        self::assertSame([['n.floe', 2, null]], $place(from_floe($this->path('n.floe'))));
        self::assertSame([['n.json', 2, 4], ['-', 3, null]], $place(from_all($document, from_array($rows))));
        self::assertSame([['-', 1, null]], $place($document, static fn($frame) => $frame->groupBy('n')->aggregate()));
    }

    public function test_a_frame_that_is_used_twice_gives_each_reject_once(): void
    {
        $rejects = [];

        foreach ([to_array($rejects), to_csv($this->path('rejects.csv'))] as $loader) {
            $frame = $this->prices($loader)->check(['no sku' => ref('sku')->isNotNull()], $loader);
            $frame->join($frame->groupBy('sku')->aggregate(count()), join_on(['sku' => 'sku']))->run();
        }

        self::assertSame([4, 7, 8], array_column($rejects, 'line'));
        self::assertSame(
            3,
            self::flow()
                ->read(from_csv($this->path('rejects.csv')))
                ->count(),
        );
    }

    public function test_every_row_is_checked_once_whatever_follows(): void
    {
        $rejects = [];
        $frame = self::flow()
            ->read(from_array(array_map(static fn(int $n) => ['n' => $n, 'k' => 'a'], range(1, 5000))))
            ->check(['even' => ref('n')->mod(2)->equals(1)], to_array($rejects));

        self::assertSame(1, $frame->filter(ref('n')->lessThan(9))->limit(1)->count());
        self::assertSame(range(2, 5000, 2), array_column(array_splice($rejects, 0), 'offset'));

        $frame->groupBy('n')->pivot(ref('k'), discover_pivot_values())->aggregate(count())->run();
        self::assertCount(2500, array_splice($rejects, 0));

        self::assertFails(EvaluationException::class, 'zero', $frame->withColumn('x', ref('n')->divide(0))->run(...));
        self::assertSame([], $rejects);
    }

    public function test_a_rule_may_hold_a_window_and_leaves_the_order(): void
    {
        $rejects = [];
        $rows = self::flow()
            ->read(from_array([['id' => 2], ['id' => 1], ['id' => 2], ['id' => 3], ['id' => 1]]))
            ->check([
                'repeated' => row_number()->over(window()->partitionBy('id')->orderBy('id'))->equals(1),
            ], to_array($rejects))
            ->fetch();

        self::assertSame([[2, 1, 3], [3, 5]], [$rows->reduceToArray('id'), array_column($rejects, 'offset')]);
    }

    public function test_a_record_holds_what_json_cannot(): void
    {
        $rejects = [];
        self::flow()
            ->read(from_array([['x' => NAN, 's' => "caf\xE9", 'l' => [1.0], 'b' => true]]))
            ->check(['never' => lit(false)], to_array($rejects))
            ->run();

        self::assertSame('{"x":"NAN","s":"caf\\\\351","l":[1.0],"b":true}', $rejects[0]['record']);
        self::assertSame(['NAN', "caf\xE9", '[1.0]', 'true'], $rejects[0]['fields']);
    }

    public function test_wrong_rules_are_refused_before_any_row(): void
    {
        $frame = $this->prices();

        self::assertFails(
            InvalidArgumentException::class,
            'a reason for each',
            static fn() => $frame->check([lit(true)]),
        );
        self::assertFails(
            InvalidArgumentException::class,
            '"x" gives integer',
            $frame->check(['x' => ref('price')])->schema(...),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'Available columns: sku, price.',
            $frame->check(['x' => lit(true), 'y' => ref('prise')->isNull()])->schema(...),
        );
    }

    public function test_a_check_runs_natively(): void
    {
        if (!self::backend()->isNative()) {
            self::markTestSkipped('Needs the native backend.');
        }

        $rejects = [];
        $frame = $this->prices()->check(['cheap' => ref('price')->greaterThan(5)], to_array($rejects));

        self::assertStringNotContainsString('in PHP', $frame->explain()->toString(Stage::execution));
        self::assertSame([], $frame->run(analyze: true)->declines());
    }

    public function test_from_array_sets_aside_the_rows_that_do_not_fit(): void
    {
        $rejects = [];
        $rows = [['id' => 1, 'x' => '1.5'], ['id' => 2, 'x' => '1.999'], ['x' => '3'], ['id' => 4, 'x' => '-4']];
        $source = from_array($rows, schema(int_schema('id'), decimal_schema('x', 5, 2)));
        $frame = self::flow()->read($source->withCorruptedRecords(to_array($rejects)));

        self::assertSame([1, 4], $frame->fetch(2)->reduceToArray('id'));
        self::assertSame(['{"id":2,"x":"1.999"}', '{"x":"3"}'], array_column($rejects, 'record'));
        self::assertStringStartsWith('column "x": ', $rejects[0]['reason']);
        self::assertSame('column "id": the value is null or missing', $rejects[1]['reason']);
        self::assertSame(2, $frame->count());

        $rejects = [];
        $frame->check(['negative' => ref('x')->greaterThan(0)], to_array($rejects))->run();
        self::assertSame([2, 3, 4], array_column($rejects, 'offset'));
    }

    private function prices(mixed $loader = null): DataFrame
    {
        $ignored = [];
        $schema = schema(str_schema('sku', nullable: true), int_schema('price', nullable: true));
        $source = from_csv($this->file('prices.csv', self::PRICES), schema: $schema);

        return self::flow()->read($source->withCorruptedRecords($loader ?? to_array($ignored)));
    }
}
