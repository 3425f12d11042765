<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\Branch;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\GroupedDataFrame;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Arrays\Fields;
use Flow\ETL\Functions\Chain\NamingMethods;
use Flow\ETL\Functions\Join\Condition;
use Flow\ETL\Functions\PivotValues;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\ScalarFunctionChain;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\FrameBound;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Operators\Constraint;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;
use Flow\ETL\Runtime\Analyze;
use Flow\ETL\Runtime\ErrorHandler;
use Flow\ETL\Values\SchemaValidator;
use Flow\Tests\Support\FlowTestCase;
use ReflectionClass;
use ReflectionFunction;
use ReflectionMethod;

/** The default seeds must reach the whole API, so a new verb or function fails here until a generator has it. */
final class CoverageTest extends FlowTestCase
{
    private const LEFT_OUT = [
        'dens_rank' => 'is dense_rank()',
        'now' => 'reads the clock',
        'random_string' => 'is random',
        'uuid_v4' => 'is random',
        'uuid_v7' => 'is random',
        '->explain' => 'names the backend and the rules that ran',
        '->schema' => 'is asked in every case',
        '->printRows' => 'prints what display() returns',
        '->printSchema' => 'prints what schema() returns',
    ];

    /** What the DSL's functions return, if they make a part of a pipeline. */
    private const PARTS = [
        AggregatingFunction::class,
        WindowFunction::class,
        Window::class,
        FrameBound::class,
        PivotValues::class,
        Extractor::class,
        Branch::class,
        ErrorHandler::class,
        Analyze::class,
        Constraint::class,
        SchemaValidator::class,
        RenameColumnStrategy::class,
        Condition::class,
    ];

    private const USER_CODE = ['BatchSizes', 'Fingerprint', 'Pages', 'Recorder'];

    public function test_every_scalar_function_gives_rows_in_some_case(): void
    {
        $missing = [
            ...self::methods(ScalarFunctionChain::class),
            ...self::functions([ScalarFunction::class, Fields::class]),
        ];
        $missing = array_diff(
            $missing,
            array_keys(self::LEFT_OUT),
            self::functions(self::PARTS),
            self::methods(NamingMethods::class),
            PHP_VERSION_ID < 80_400 ? ['->htmlQuerySelector', '->htmlQuerySelectorAll'] : [],
        );

        for ($seed = 0; $seed < Dice::DEFAULT_SEEDS && $missing !== []; $seed++) {
            $case = new FunctionCase($seed);

            foreach ($case->calls as $call) {
                $found = array_intersect($missing, self::calledIn($call->text));

                if ($found !== [] && array_key_exists('rows', $case->outcome($call, self::config()))) {
                    $missing = array_diff($missing, $found);
                }
            }
        }

        self::assertSame([], array_values($missing), 'Add these to RandomFunctions.');
    }

    public function test_every_verb_source_aggregate_and_window_function_is_in_a_valid_pipeline(): void
    {
        $missing = [
            ...self::methods(DataFrame::class),
            ...self::methods(GroupedDataFrame::class),
            ...self::methods(Window::class),
            ...self::methods(NamingMethods::class),
            ...self::functions(self::PARTS),
            ...self::USER_CODE,
        ];
        $missing = array_diff($missing, array_keys(self::LEFT_OUT));

        for ($seed = 0; $seed < Dice::DEFAULT_SEEDS && $missing !== []; $seed++) {
            foreach ([false, true] as $spills) {
                mkdir($directory = $this->path($spills ? "spilling-{$seed}" : "{$seed}"));
                $scenario = new Scenario($seed, $directory, $spills);
                $missing = array_diff(
                    $missing,
                    $scenario->pipeline->isValid ? self::calledIn($scenario->toString()) : [],
                );
            }
        }

        self::assertSame([], array_values($missing), 'Add these to a generator, or give them more weight there.');
    }

    /** @return list<string> functions by name, and methods with an arrow in front */
    private static function calledIn(string $code): array
    {
        preg_match_all('/(?:->)?\w+(?=\()/', $code, $calls);

        return $calls[0];
    }

    private static function methods(string $class): array
    {
        $methods = array_filter(
            (new ReflectionClass($class))->getMethods(ReflectionMethod::IS_PUBLIC),
            static fn($method) => !$method->isConstructor()
            && !str_contains((string) $method->getDocComment(), '@internal'),
        );

        return array_map(static fn($method) => "->{$method->name}", $methods);
    }

    /** @param list<class-string> $types */
    private static function functions(array $types): array
    {
        $names = [];

        foreach (preg_grep('/^flow\\\\etl\\\\dsl\\\\/', get_defined_functions()['user']) as $name) {
            $function = new ReflectionFunction($name);

            foreach (preg_split('/[&|]/', (string) $function->getReturnType()) as $returned) {
                if (
                    array_filter($types, static fn(string $type) => is_a($returned, $type, allow_string: true)) !== []
                ) {
                    $names[$name] = $function->getShortName();
                }
            }
        }

        self::assertNotSame([], $names);

        return array_values($names);
    }
}
