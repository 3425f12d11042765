<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Values\Column\PhpBackend;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\DSL\config_builder;

/**
 * Random pipelines must give the same outcome when their steps spill.
 *
 * @group once
 */
#[Group('once')]
final class TinyBudgetTest extends FlowTestCase
{
    public static function seeds(): iterable
    {
        return ParityTest::seeds();
    }

    /** @dataProvider seeds */
    #[DataProvider('seeds')]
    public function test_spilling_changes_no_result(int $seed): void
    {
        $dice = new Dice($seed);
        $scenario = new Scenario($seed, $this->path(), spills: true);
        $expected = self::comparable($scenario->outcome(config_builder()->backend(new PhpBackend())));

        foreach (TinyBudget::backends() as $backend) {
            $config = TinyBudget::config($dice, $backend);

            self::assertSame(
                $expected,
                self::comparable($scenario->outcome($config->value)),
                "{$config->text}\n{$scenario->toString()}",
            );
        }
    }

    public function test_the_default_cases_really_spill(): void
    {
        $code = sprintf(
            'require %s; echo json_encode(%s::of($argv[1]));',
            var_export(dirname(__DIR__, 2) . '/vendor/autoload.php', true),
            SpillCensus::class,
        );
        $php = Php::command(extension_loaded('flow_php'), [
            'display_errors' => '1',
            'sys_temp_dir' => $this->file('no-directory', ''),
        ]);
        $output = (string) shell_exec(implode(' ', array_map(escapeshellarg(...), [
            ...$php,
            '-r',
            $code,
            $this->path(),
        ])));
        $census = json_decode($output, true);

        self::assertCount(count(TinyBudget::backends()), $census ?? [], $output);

        foreach ($census as $backend => ['spilled' => $spilled, 'unseen' => $unseen]) {
            self::assertGreaterThan(SpillCensus::SAMPLE / 3, $spilled, $backend);
            self::assertSame([], $unseen, $backend);
        }
    }

    /** In another order, another bad row comes first. What is left of a failure is that nothing gets published. */
    private static function comparable(array $outcome): array
    {
        return (
            array_key_exists('error', $outcome)
                ? ['error' => $outcome['error'][0], 'files' => $outcome['files']]
                : $outcome
        );
    }
}
