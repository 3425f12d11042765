<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\Exception;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;

/**
 * Finds out which cases of TinyBudgetTest spill. Spill files have no name, so it is meant for a process whose temporary
 * directory is unusable, where a run fails when it first needs one.
 */
final class SpillCensus
{
    /** The seeds that are counted. Later ones run only if they could show something that is still unseen. */
    public const SAMPLE = 30;

    private const STEPS = [
        'sort' => '/->sortBy\(\[/',
        'group' => '/->(aggregate|aggregateBy)\(/',
        'join' => '/->(join|joinEach|crossJoin)\(/',
        'dropDuplicates' => '/->dropDuplicates\(/',
        'repartition' => '/->repartition\(/',
        'window' => '/->over\(/',
    ];

    private const VALUES = [
        'null' => null,
        'NaN' => 'float NAN',
        '-0.0' => 'float -0.0',
        'the greatest integer' => PHP_INT_MAX,
        'the least integer' => PHP_INT_MIN,
        'invalid UTF-8' => "\xff\xfe",
    ];

    /** @return array<string, array{spilled: int, unseen: list<string>}> by backend */
    public static function of(string $directory): array
    {
        $all = [...array_keys(self::STEPS), ...array_keys(self::VALUES), 'empty input'];
        $census = array_fill_keys(array_map(get_class(...), TinyBudget::backends()), [
            'spilled' => 0,
            'unseen' => $all,
        ]);

        for ($seed = 0; $seed < Dice::DEFAULT_SEEDS; $seed++) {
            $unseen = array_merge(...array_column($census, 'unseen'));

            if ($seed >= self::SAMPLE && $unseen === []) {
                break;
            }

            mkdir("{$directory}/{$seed}");
            $scenario = new Scenario($seed, "{$directory}/{$seed}", spills: true);
            [$dice, $traits] = [new Dice($seed), self::traits($scenario)];

            foreach ($seed < self::SAMPLE || array_intersect($traits, $unseen) !== []
                ? TinyBudget::backends()
                : [] as $backend) {
                $spilled =
                    self::needsTemporaryFile($scenario, TinyBudget::config($dice, $backend)->value)
                    && !self::needsTemporaryFile($scenario, config_builder()->backend($backend));
                $tally = $census[$backend::class];
                $census[$backend::class] = [
                    'spilled' => $tally['spilled'] + (int) ($spilled && $seed < self::SAMPLE),
                    'unseen' => array_values(array_diff(
                        $tally['unseen'],
                        $spilled ? $traits : array_intersect($traits, ['empty input']),
                    )),
                ];
            }
        }

        return $census;
    }

    private static function needsTemporaryFile(Scenario $scenario, ConfigBuilder $config): bool
    {
        return str_contains($scenario->outcome($config)['error'][1] ?? '', sys_get_temp_dir());
    }

    /** @return list<string> the awkward values in the source, and the step that can spill if there is only one kind */
    private static function traits(Scenario $scenario): array
    {
        try {
            $rows = Plain::of(data_frame()->read($scenario->source->value)->fetch()->toArray(withKeys: false));
        } catch (Exception) {
            return [];
        }

        $cells = array_merge(...$rows);
        $steps = array_filter(self::STEPS, static fn(string $call) => preg_match($call, $scenario->toString()) === 1);

        return [
            ...($rows === [] ? ['empty input'] : []),
            ...(count($steps) === 1 ? array_keys($steps) : []),
            ...array_keys(array_filter(self::VALUES, static fn($value) => in_array($value, $cells, true))),
        ];
    }
}
