<?php

declare(strict_types=1);

namespace Flow\Tests\JSON;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\Exception;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\infer_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\to_array;
use function Flow\Types\DSL\type_list;

final class MessyValuesTest extends JsonTestCase
{
    public static function misordered(): iterable
    {
        yield [['8', '"120"', '30'], 'mixes'];
        yield [['8', '120', '"unknown"'], 'mixes'];
        yield [['"8.50"', '"120.00"'], 'in quotes'];
        yield [['"-1"', '"-2"'], 'in quotes'];
        yield [['8', '18446744073709551616'], 'too many digits'];
        yield [['"30/01/2025"', '"02/02/2025"'], 'toDate('];
    }

    /** @dataProvider misordered */
    #[DataProvider('misordered')]
    public function test_numbers_left_as_text_are_not_ordered(array $texts, string $cause): void
    {
        $source = $this->values(...$texts);

        self::assertFails(
            Exception::class,
            $cause,
            static fn() => self::flow()
                ->read($source)
                ->sortBy([ref('v')])
                ->fetch(),
        );
        self::assertFails(
            Exception::class,
            $cause,
            static fn() => self::flow()
                ->read($source)
                ->aggregate([max('v')])
                ->fetch(),
        );

        foreach ([
            (clone $source)->inferSchema(infer_schema()->allStrings()),
            $source->withSchema(schema(str_schema('v'))),
        ] as $text) {
            self::assertCount(
                count($texts),
                self::flow()
                    ->read($text)
                    ->sortBy([ref('v')])
                    ->fetch(),
            );
        }
    }

    public static function ordered(): iterable
    {
        yield [
            ['"K7"', '10',  '"C22"'],
            ['10',   'C22', 'K7'],
        ];
        yield [['80331', '"04109"'], ['04109', '80331']];
        yield [
            ['"2025-02-02"', '"2025-01-30"'],
            ['2025-01-30',   '2025-02-02'],
        ];
    }

    /** @dataProvider ordered */
    #[DataProvider('ordered')]
    public function test_codes_and_digits_of_one_width_sort(array $texts, array $expected): void
    {
        $frame = self::flow()
            ->read($this->values(...$texts))
            ->sortBy([ref('v')]);

        self::assertSame($expected, $frame->fetch()->reduceToArray('v'));
    }

    public function test_each_member_of_a_map_is_judged_by_itself(): void
    {
        $source = $this->values('{"item":"tea","price":"9.90"}', '{"item":"jam","price":"12.00"}');
        $by = static fn(string $key) => self::flow()
            ->read($source)
            ->withColumn('k', ref('v')->arrayGet($key))
            ->sortBy([ref('k')])
            ->fetch()
            ->reduceToArray('k');

        self::assertSame(['jam', 'tea'], $by('item'));
        self::assertFails(Exception::class, 'in quotes', static fn() => $by('price'));
    }

    public function test_a_member_that_some_records_lack_is_null_and_a_typo_is_refused(): void
    {
        $source = $this->values(
            '{"tel":{"home":"a","work":"b"}}',
            '{"tel":{"home":"c"}}',
            '{}',
            '{"tel":{"work":"d"}}',
        );
        $get = static fn(string $path) => self::flow()
            ->read($source)
            ->withColumn('got', ref('v')->arrayGet($path))
            ->fetch()
            ->reduceToArray('got');

        self::assertSame(['b', null, null, 'd'], $get('tel.work'));
        self::assertFails(Exception::class, '"wrok"', static fn() => $get('tel.wrok'));

        $source->inferSchema(infer_schema()->sampleSize(1));
        self::assertSame(['b', null, null, 'd'], $get('tel.work'));
    }

    public static function strays(): iterable
    {
        yield ['4', '"four"', '?integer'];
        yield ['0.5', '{}', '?float'];
        yield ['true', '"yes"', '?boolean'];
        yield ['[1]', '"none"', '?list<?integer>'];
        yield ['{"n":1}', '{"n":"one"}', '?map<string, ?integer>'];
    }

    /** @dataProvider strays */
    #[DataProvider('strays')]
    public function test_with_a_rejects_loader_a_stray_value_is_a_reject(
        string $usual,
        string $stray,
        string $type,
    ): void {
        $rejects = [];
        $source = $this->values($usual, $stray, ...array_fill(0, 20, $usual))->withCorruptedRecords(to_array($rejects));

        self::assertSame($type, '?' . $source->schema()->get('v')->type()->toString());
        self::assertCount(21, self::rows($source));
        self::assertSame([2], array_column($rejects, 'line'));
    }

    public function test_with_a_rejects_loader_values_that_are_truly_mixed_are_kept(): void
    {
        $rejects = [];
        $text = $this->values('1', '"a"', '2', '"b"', '3')->withCorruptedRecords(to_array($rejects));
        self::assertSame(['1', 'a', '2', 'b', '3'], array_column(self::rows($text), 'v'));

        $numbers = $this->values('2.5', ...array_fill(0, 20, '1'))->withCorruptedRecords(to_array($rejects));
        self::assertSame(2.5, self::rows($numbers)[0]['v']);
        self::assertSame([], $rejects);
    }

    public static function repeats(): iterable
    {
        yield ['{"v":1,"v":2}', '"v"'];
        yield ['{"v" : 1, "\u0076" : 2}', '"v"'];
        yield ['{"v":{"net":1,"net":2}}', '"net"'];
        yield ['{"v":[{"net":1,"t":"\":","net":2}]}', '"net"'];
    }

    /** @dataProvider repeats */
    #[DataProvider('repeats')]
    public function test_a_name_with_two_values_is_a_bad_record(string $record, string $name): void
    {
        $fragments = ['line 2', 'column "v"', "two values for {$name}", 'withCorruptedRecords()'];

        self::assertUnreadable($fragments, $this->lines('{"w":0}', $record));
        self::assertUnreadable($fragments, $this->document("[{\"w\":0},\n{$record}]"));
    }

    public function test_a_repeated_name_is_no_fault_where_nothing_is_lost_by_it(): void
    {
        $source = $this->lines('{"id":1,"note":"a","note":"b","raw":{"k":1,"k":2}}');
        $frame = self::flow()->read($source->withSchema(schema(int_schema('id'), json_schema('raw'))));

        self::assertSame(
            [['id' => 1, 'raw' => '{"k":1,"k":2}']],
            $frame->withColumn('raw', ref('raw')->cast('string'))->fetch()->toArray(),
        );
    }

    public function test_text_with_no_offset_is_in_the_declared_zone(): void
    {
        $column = datetime_schema('v', zone: 'America/Chicago');
        $texts = ['"2025-07-04 09:15:00"', '"2025-01-04T09:15:00.5"', '"2025-07-04T09:15:00Z"', '"2025-07-04"'];
        $expected = ['07-04 09:15 -05:00', '01-04 09:15 -06:00', '07-04 04:15 -05:00', '07-04 00:00 -05:00'];
        $show = static fn(array $moments) => array_map(static fn(DateTimeImmutable $at) => $at->format(
            'm-d H:i P',
        ), $moments);

        self::assertSame(
            $expected,
            $show(array_column(self::rows($this->values(...$texts)->withSchema(schema($column))), 'v')),
        );

        $nested = schema(definition_from_type('v', type_list($column->type())));
        self::assertSame(
            $expected,
            $show(self::rows($this->values('[' . implode(',', $texts) . ']')->withSchema($nested))[0]['v']),
        );
    }
}
