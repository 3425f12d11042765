<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use DateTimeImmutable;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Runtime\Spark\Sql\AggregateSql;
use Flow\ETL\Runtime\Spark\Sql\Arguments;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Runtime\Spark\Sql\Scope;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;
use ReflectionClass;

use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\structure;
use function Flow\ETL\DSL\to_timezone;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_string;

/** What is sent has a case in the tests beside this one, and the rest is refused with a reason. */
final class SendableTest extends FlowTestCase
{
    public static function refusals(): iterable
    {
        yield ['it runs PHP code', call(strrev(...), type_string(), [ref('s')])];
        yield ['no exact match for reverse()', ref('s')->reverse()];
        yield ['a cast of float to string', ref('f')->cast('string')];
        yield ['a cast of string to date', ref('s')->cast('date')];
        yield ['a cast of float to decimal(38,2)', ref('f')->cast(type_decimal(38, 2))];
        yield ['exact arithmetic on floats', ref('f')->plus(1, exact: true)];
        yield ['optional() around several steps', optional(ref('s')->cast('int')->plus(1))];
        yield ['no type for map', lit(['a' => 1])];
        yield ['as a variable', structure(['${env:HOME}' => ref('s')])];
        yield ['not valid UTF-8', structure(["\xff" => ref('s')])];
        yield ['nested more than 40 deep', array_reduce(range(1, 41), static fn($sum) => $sum->plus(1), ref('f'))];

        foreach ([
            '/a/u',
            '/a/m',
            '/(a)+/',
            '/\ba/',
            '/(?=a)/',
            '/(a)\1/',
            '/[[:alpha:]]/',
            '/[a&&b]/',
            '/a{,2}/',
            '/a++/',
            '/[z-a]/',
            '/\Qa/',
            '/(/',
            '(a)',
        ] as $pattern) {
            yield ['regexMatch() with this pattern', ref('s')->regexMatch($pattern)];
        }
    }

    /** @dataProvider refusals */
    #[DataProvider('refusals')]
    public function test_what_differs_is_refused(string $reason, ScalarFunction $function): void
    {
        self::assertFails(Unsendable::class, $reason, static fn() => self::sql($function));
    }

    public function test_every_scalar_function_that_is_sent_has_a_case(): void
    {
        $tested = [];

        foreach (ScalarCases::TABLES as $table) {
            $schema = Samples::{$table}()->schema();

            foreach (ScalarCases::{$table}() as $case) {
                array_push($tested, ...ScalarCases::names(Expressions::bind($case, $schema)));
            }
        }

        self::assertSame([], array_diff(array_keys(ScalarSql::families()), $tested));
    }

    public function test_every_aggregate_and_window_has_a_case_or_is_refused(): void
    {
        $lowering = new Lowering(Samples::groups()->schema());
        array_map(
            $lowering->of(...),
            array_merge(SummaryCases::ofGroups(), ...array_values(SummaryCases::ofWindows())),
        );
        $aggregates = array_filter(
            array_map(
                static fn(string $file) => new ReflectionClass(
                    'Flow\ETL\Functions\Aggregate\\' . basename($file, '.php'),
                ),
                glob(dirname((new ReflectionClass(Sum::class))->getFileName()) . '/*.php'),
            ),
            static fn(ReflectionClass $class): bool => $class->isInstantiable()
            && $class->implementsInterface(AggregatingFunction::class),
        );

        foreach ($aggregates as $class) {
            if (!in_array($class->getShortName(), $lowering->seen, true)) {
                self::assertFails(
                    Unsendable::class,
                    $class->getShortName(),
                    static fn() => AggregateSql::of($class->newInstance(ref('i')), $lowering->scope()),
                );
            }
        }

        self::assertSame(
            ['median', 'quantile'],
            array_values(array_diff(array_column(WindowKind::cases(), 'value'), $lowering->seen)),
        );
        self::assertFails(Unsendable::class, 'Quantile', static fn() => $lowering->of(median('i')->over(window())));
        self::assertFails(
            Unsendable::class,
            'Quantile',
            static fn() => $lowering->of(quantile('i', 0.1)->over(window())),
        );
    }

    public function test_no_value_is_in_the_text(): void
    {
        [$s, $moment] = [ref('s'), lit(new DateTimeImmutable('@7777'))];
        $sql = self::sql(concat(
            'secret',
            $s->isIn(['secret']),
            $s->regexMatch('/secret/'),
            $s->split('secret')->size(),
            $s->trim(characters: 'secret'),
            $s->strPad(7777, 'secret'),
            $s->substring(7777),
            $s->stringAfter('secret'),
            ref('f')->greaterThan(7777.5),
            $moment->dateFormat('7777'),
            $moment->modifyDateTime('+7777 days')->day(),
            to_timezone($moment, 'Asia/Tokyo')->hour(),
        ));

        self::assertDoesNotMatchRegularExpression('/secret|7777|Tokyo/', $sql);
    }

    public function test_the_text_grows_evenly_with_the_depth(): void
    {
        $steps = [
            static fn($x) => $x->lower()->substring(-5, -1),
            static fn($x) => $x->cast('int')->mod(ref('s')->size())->cast('string'),
            static fn($x) => $x->cast('bool')->and(ref('s')->cast('bool'))->cast('string'),
        ];

        foreach ($steps as $step) {
            $length = static fn(int $depth): int => strlen(self::sql(array_reduce(range(1, $depth), $step, ref('s'))));

            self::assertLessThan(3 * $length(5), $length(10));
        }
    }

    private static function sql(ScalarFunction $function): string
    {
        $schema = schema(str_schema('s'), float_schema('f'));

        return ScalarSql::of(Expressions::bind($function, $schema), new Scope($schema, ['c0', 'c1'], new Arguments()));
    }
}
