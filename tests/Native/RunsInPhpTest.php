<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Closure;
use Exception;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\BoundStep;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Parity\RandomExpressions;
use Flow\Tests\Parity\RandomFunctions;
use Flow\Tests\Parity\RandomValues;

use function Flow\ETL\DSL\array_to_rows;
use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\collect_unique;
use function Flow\ETL\DSL\constraint_unique;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\min;
use function Flow\ETL\DSL\now;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\random_string;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sprintf;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\uuid_v4;
use function Flow\ETL\DSL\uuid_v7;

/** Holds the manual's table of what runs in PHP to what `explain()` says. */
final class RunsInPhpTest extends NativeTestCase
{
    public function test_functions_are_those_that_no_call_runs_natively(): void
    {
        // The generators have every other function, as CoverageTest checks.
        $isNative = array_map(self::isNative(...), [
            'now' => now(),
            'random_string' => random_string(3),
            'uuid_v4' => uuid_v4(),
            'uuid_v7' => uuid_v7(now()),
        ]);
        $isNative = array_combine(array_map(self::spelling(...), array_keys($isNative)), $isNative);

        for ($seed = 0; $seed < 25; $seed++) {
            $dice = new Dice($seed);
            $functions = new RandomFunctions(
                $dice,
                new RandomExpressions($dice, new RandomValues($dice, extreme: false), self::frame()->schema()),
            );

            foreach ($functions->names() as $name) {
                try {
                    $isNative[self::spelling($name)] =
                        ($isNative[self::spelling($name)] ?? false) || self::isNative($functions->call($name)->value);
                } catch (Exception) {
                    // Some random calls have operands of the wrong type.
                    continue;
                }
            }
        }

        // An older PHP cannot make these.
        $isNative += PHP_VERSION_ID < 80_400
            ? array_fill_keys(array_map(self::spelling(...), ['htmlQuerySelector', 'htmlQuerySelectorAll']), false)
            : [];

        self::assertEqualsCanonicalizing(
            array_keys($isNative, false, true),
            array_map(self::spelling(...), explode(', ', self::listedInManual('Functions'))),
        );
    }

    public function test_arguments_have_no_kernel(): void
    {
        [$text, $moment] = [ref('text'), ref('moment')];

        self::assertListed(
            'Arguments',
            static fn(ScalarFunction $function) => self::frame()->withColumn('result', $function),
            [
                'A pattern, format or precision that differs by row' => [
                    $text->regex($text),
                    $text->sprintf(1),
                    $text->toDate($text),
                    ref('float')->round(ref('int')),
                ],
                'literal arrays' => [lit([1])],
                'exact arithmetic on floats' => [ref('float')->plus(0.1, exact: true)],
                'rounding to tens' => [ref('float')->round(-1)],
                '`%e`, `%b` and the like in `sprintf()`' => [sprintf('%e', ref('float')), sprintf('%b', ref('int'))],
                '`B`, `I`, `X` and `x` in a date format' => array_map($moment->dateFormat(...), ['B', 'I', 'X', 'x']),
                '`z`, `#`, `?`, `*` and `+` in reading one' => array_map($text->toDate(...), [
                    'Y z',
                    'Y#',
                    'Y?',
                    'Y*',
                    'Y+',
                ]),
                'modifiers that name a day or a time' => array_map(
                    $moment->modifyDateTime(...),
                    ['next monday', 'noon'],
                ),
                'offsets in patterns and `indexOf()`' => [
                    $text->regex('/a/', PREG_OFFSET_CAPTURE),
                    $text->regex('/a/', offset: 1),
                    $text->indexOf('a', offset: 1),
                ],
                'camel, snake and kebab case' => array_map($text->stringStyle(...), ['camel', 'snake', 'kebab']),
                '`slug()` with a locale' => [$text->slug('-', 'de')],
                'rearranging maps, structures and json' => [
                    ref('map')->arraySort(),
                    ref('record')->arrayReverse(),
                    ref('json')->arrayFilter(1),
                ],
                'dates in `jsonEncode()`' => [$moment->jsonEncode()],
            ],
        );
    }

    public function test_aggregates_have_no_kernel(): void
    {
        self::assertListed(
            'Aggregates',
            static fn($aggregate) => self::frame()->aggregate($aggregate),
            [
                'Exact sums and averages of floats' => [sum('float', exact: true), average('float', exact: true)],
                'the least or greatest boolean' => [min('bool'), max('bool')],
                'distinct nested values' => [count_distinct('list'), collect_unique('list')],
            ],
        );
    }

    public function test_steps_have_no_native_form(): void
    {
        $own = new class implements Transformer {
            public function bind(Schema $input): BoundStep
            {
                return new BoundStep($this, $input);
            }

            public function transform(Rows $rows, Backend $backend): Rows
            {
                return $rows;
            }
        };

        self::assertListed(
            'Steps',
            static fn(DataFrame $frame) => $frame,
            [
                'Your own' => [self::frame()->with($own)],
                'closures' => [self::frame()->filter(static fn(array $row) => true)],
                '`batchBy()`' => [self::frame()->batchBy('int')],
                '`batchSize()`' => [self::frame()->batchSize(2)],
                '`collect()`' => [self::frame()->collect()],
                '`constrain()`' => [self::frame()->constrain(constraint_unique('int'))],
                '`duplicateRow()`' => [self::frame()->duplicateRow(ref('bool'))],
                '`until()`' => [self::frame()->until(ref('bool'))],
                'pivots on more than 64 values' => [self::frame()
                    ->groupBy('text')
                    ->pivot(ref('int'), pivot_values(...range(0, 64)))
                    ->aggregate(sum('float'))],
            ],
        );
    }

    /** @param array<string, list<object>> $examples for each entry of the row */
    private static function assertListed(string $part, Closure $frame, array $examples): void
    {
        self::assertSame(array_keys($examples), explode('; ', self::listedInManual($part)));

        foreach ($examples as $entry => $each) {
            foreach ($each as $example) {
                self::assertFalse(self::isNative($frame($example)), $entry);
            }
        }
    }

    private static function isNative(ScalarFunction|DataFrame $step): bool
    {
        $frame = $step instanceof DataFrame ? $step : self::frame()->withColumn('result', $step);

        return preg_match('/Runs: in PHP \((?!RowsExtractor)/', $frame->explain()->toString(Stage::execution)) === 0;
    }

    private static function frame(): DataFrame
    {
        return self::native()
            ->read(from_rows(array_to_rows(
                [],
                RandomValues::nullableSchema(RandomValues::allTypes()),
                new PhpBackend(),
            )));
    }

    /** The same for a function, its alias for structures, and the method. */
    private static function spelling(string $name): string
    {
        return strtolower(preg_replace(['/^structure_get/', '/[^a-z\d]/i'], ['array_get', ''], $name));
    }
}
