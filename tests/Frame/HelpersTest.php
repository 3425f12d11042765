<?php

declare(strict_types=1);

namespace Flow\Tests\Frame;

use DateInterval;
use DateTimeImmutable;
use DateTimeInterface;
use Flow\ETL\Foundation\Clock\FakeClock;
use Flow\ETL\Foundation\Clock\SystemClock;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Hash\Algorithm;
use Flow\ETL\Foundation\Hash\PhpAlgorithm;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Memory\Unit;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;
use Flow\Types\Type\Native\IntegerType;

use function Flow\ETL\Adapter\Parquet\array_to_generator;
use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\clock;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\date_interval_to_microseconds;
use function Flow\ETL\DSL\date_interval_to_milliseconds;
use function Flow\ETL\DSL\date_interval_to_seconds;
use function Flow\ETL\DSL\definition_from_array;
use function Flow\ETL\DSL\dens_rank;
use function Flow\ETL\DSL\execution_context;
use function Flow\ETL\DSL\format_rows;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\generate_random_int;
use function Flow\ETL\DSL\generate_random_string;
use function Flow\ETL\DSL\hash_join;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\integer_schema;
use function Flow\ETL\DSL\is_type;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\process;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\rows;
use function Flow\ETL\DSL\save_mode_append;
use function Flow\ETL\DSL\save_mode_exception_if_exists;
use function Flow\ETL\DSL\save_mode_ignore;
use function Flow\ETL\DSL\save_mode_overwrite;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\string_schema;
use function Flow\ETL\DSL\window;
use function Flow\Filesystem\DSL\path_real;
use function Flow\Types\DSL\type_empty_array;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_is;
use function Flow\Types\DSL\type_non_empty_string;
use function Flow\Types\DSL\type_object;
use function Flow\Types\DSL\type_resource;
use function Flow\Types\DSL\type_scalar;

/** The small functions and classes that Flow scripts use beside a frame. */
final class HelpersTest extends FlowTestCase
{
    public function test_an_interval_has_a_length_unless_it_is_in_months(): void
    {
        $lengths = static fn(DateInterval $interval): array => [
            date_interval_to_seconds($interval),
            date_interval_to_milliseconds($interval),
            date_interval_to_microseconds($interval),
        ];
        [$early, $late] = [new DateTimeImmutable('2026-01-01Z'), new DateTimeImmutable('2026-02-01 00:00:00.000249Z')];

        self::assertSame([86_461, 86_461_000, 86_461_000_000], $lengths(new DateInterval('P1DT1M1S')));
        self::assertSame([2_678_401, 2_678_400_000, 2_678_400_000_249], $lengths($early->diff($late)));
        self::assertSame([-2_678_401, -2_678_400_000, -2_678_400_000_249], $lengths($late->diff($early)));
        self::assertFails(InvalidArgumentException::class, 'months', static fn() => $lengths(new DateInterval('P1M')));
    }

    public function test_random_values_keep_their_bounds(): void
    {
        self::assertSame(3, generate_random_int(3, 3));
        self::assertNotSame(generate_random_int(), generate_random_int());
        self::assertMatchesRegularExpression(
            '/^[0-9a-f]{32} [0-9a-f]{3}$/',
            generate_random_string() . ' ' . generate_random_string(3),
        );
        self::assertFails(InvalidArgumentException::class, 'from 2 to 1', static fn() => generate_random_int(2, 1));
    }

    public function test_is_type_takes_types_and_names(): void
    {
        self::assertSame([true, false, true, false, true, false], [
            is_type(type_integer(), 1),
            is_type(type_integer(), '1'),
            is_type([type_integer(), 'STR'], '1'),
            is_type(['list', 'null'], ['a' => 1]),
            is_type([DateTimeInterface::class], new DateTimeImmutable()),
            is_type([], 1),
        ]);
        self::assertFails(InvalidArgumentException::class, '"itn"', static fn() => is_type(['int', 'itn'], 1));
    }

    public function test_a_fake_clock_dates_a_report(): void
    {
        $clock = new FakeClock();
        $clock->set(new DateTimeImmutable('2026-01-01T00:00:00Z'));
        $clock->modify('+90 seconds');
        $report = data_frame(self::config()->clock($clock))->read(from_array([['a' => 1]]))->run(true);

        self::assertEquals(
            new DateTimeImmutable('2026-01-01T00:01:30Z'),
            $report->statistics()->executionTime->startedAt,
        );
        self::assertFails(InvalidArgumentException::class, '"+ 1 moment"', static fn() => $clock->modify('+ 1 moment'));
    }

    public function test_a_system_clock_is_in_its_zone(): void
    {
        self::assertSame(
            ['UTC', 'Asia/Tokyo', 'UTC', date_default_timezone_get()],
            array_map(static fn(SystemClock $clock): string => $clock->now()->format('e'), [
                clock(),
                clock('Asia/Tokyo'),
                SystemClock::utc(),
                SystemClock::system(),
            ]),
        );
        self::assertGreaterThanOrEqual(new DateTimeImmutable(), clock()->now());
        self::assertFails(InvalidArgumentException::class, '"Mars"', static fn() => clock('Mars'));
    }

    public function test_hash_takes_any_algorithm(): void
    {
        $reversed = new class implements Algorithm {
            public function hash(string $value): string
            {
                return strrev($value);
            }
        };
        $frame = self::flow()
            ->read(from_array([['v' => 'abc']]))
            ->withColumns([
                'md5' => ref('v')->hash(new PhpAlgorithm(algorithm: 'md5')),
                'own' => ref('v')->hash($reversed),
            ]);

        self::assertSame([['abc', md5('abc'), 'cba']], $frame->fetch()->toArray(false));
    }

    public function test_units_compare_and_subtract(): void
    {
        [$small, $large] = [Unit::fromKb(1), Unit::fromMb(1)];

        self::assertSame([-999_000, 999_000, 700], [
            $small->diff($large)->inBytes(),
            $small->diff($large)->absolute()->inBytes(),
            $small->percentage(70)->inBytes(),
        ]);
        self::assertSame([true, false, true, false], [
            $large->isGreaterThan($small),
            $large->isGreaterThan($large),
            $small->isLowerThan($large),
            $small->isLowerThan($small),
        ]);
    }

    public function test_a_cardinality_tells_a_bound_from_an_estimate(): void
    {
        $facts = static fn(Cardinality $count): array => [
            $count->atMost,
            $count->estimate,
            $count->exactly(),
            $count->confident(0.1),
            $count->isUnknown(),
        ];

        self::assertSame([5, 5, 5, 5, false], $facts(Cardinality::exact(rows: 5)));
        self::assertSame([5, null, null, null, false], $facts(Cardinality::atMost(5)));
        self::assertSame([null, 5, null, null, false], $facts(Cardinality::approximately(5)));
        self::assertSame([null, 5, null, 5, false], $facts(Cardinality::approximately(5, 0.0)));
        self::assertSame([5, 5, null, 5, false], $facts(new Cardinality(5, 5, 0.1)));
        self::assertSame([null, null, null, null, true], $facts(Cardinality::unknown()));
        self::assertFails(InvalidArgumentException::class, '-0.5', static fn() => Cardinality::approximately(1, -0.5));
    }

    public function test_a_broadcast_limit_leaves_a_join_as_it_is(): void
    {
        $frame = self::flow()->read(from_array([['id' => 1], ['id' => 2]]));
        $limited = static fn(int $bytes) => hash_join()->broadcastLimit(Unit::fromBytes($bytes));

        self::assertSame(2, $frame->join($frame, join_on(['id' => 'id']), 'inner', $limited(1))->count());
        self::assertFails(InvalidArgumentException::class, 'broadcastLimit()', static fn() => $limited(0));
    }

    public function test_batches_are_made_processed_and_formatted(): void
    {
        $schema = schema(int_schema('id'), str_schema('name'));
        $long = str_repeat('x', 30);
        $batch = array_to_rows([[1, $long]], $schema, self::backend());

        self::assertSame(
            [[1, $long]],
            process(rows($schema, self::backend()), $batch)(self::flow())->fetch()->toArray(false),
        );
        self::assertStringContainsString($long, format_rows($batch));
        self::assertStringNotContainsString($long, format_rows($batch, truncate: 10));
        self::assertSame(['a' => 1, 2], iterator_to_array(array_to_generator(['a' => 1, 2])));
    }

    public function test_each_narrow_type_tells_its_values_from_others(): void
    {
        foreach ([
            [type_empty_array(), [], [1]],
            [type_non_empty_string(), '0', ''],
            [type_object(), $this, []],
            [type_resource(), STDIN, 0],
            [type_scalar(), 1.5, null],
        ] as [$type, $own, $other]) {
            self::assertSame([true, false], [$type->isValid($own), $type->isValid($other)], $type->toString());
        }

        self::assertSame([true, false], [
            type_is(type_integer(), IntegerType::class),
            type_is(type_object(), IntegerType::class),
        ]);
    }

    public function test_a_real_path_is_absolute_and_has_no_dots(): void
    {
        self::assertSame(getcwd() . '/b.csv', path_real('a/../b.csv')->path());
    }

    public function test_rows_go_to_the_standard_streams(): void
    {
        $code = <<<'PHP'
            namespace Flow\ETL\DSL;
            require $argv[1];
            df()->read(from_array([['out' => 1, 'err' => 2]]))
                ->write(to_transformation(select('out'), to_stdout()))
                ->write(to_transformation(select('err'), to_stderr()))
                ->run();
            PHP;
        $command = [...Php::command(false), '-r', $code, dirname(__DIR__, 2) . '/vendor/autoload.php'];
        proc_close(proc_open(
            $command,
            [1 => ['file', $this->path('out'), 'w'], 2 => ['file', $this->path('err'), 'w']],
            $pipes,
        ));

        foreach (['out' => 1, 'err' => 2] as $name => $value) {
            self::assertSame(
                self::flow()
                    ->read(from_array([[$name => $value]]))
                    ->display(),
                file_get_contents($this->path($name)),
            );
        }
    }

    public function test_second_names_do_what_the_first_do(): void
    {
        $config = self::config()->build();
        $ranked = self::flow()
            ->read(from_array([['n' => 1], ['n' => 1], ['n' => 2]]))
            ->withColumn('rank', dens_rank()->over(window()->orderBy('n')));

        self::assertSame([1, 1, 2], $ranked->fetch()->reduceToArray('rank'));
        self::assertEquals([int_schema('a', true), str_schema('a')], [integer_schema('a', true), string_schema('a')]);
        self::assertEquals(int_schema('a', true), definition_from_array(int_schema('a', true)->normalize()));
        self::assertSame($config, execution_context($config)->config);
        self::assertSame([SaveMode::Append, SaveMode::ExceptionIfExists, SaveMode::Ignore, SaveMode::Overwrite], [
            save_mode_append(),
            save_mode_exception_if_exists(),
            save_mode_ignore(),
            save_mode_overwrite(),
        ]);
    }
}
