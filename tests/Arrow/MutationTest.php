<?php

declare(strict_types=1);

namespace Flow\Tests\Arrow;

use Flow\Tests\Parity\Dice;
use Flow\Tests\Support\Confined;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Mutations;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

/** @group once */
#[Group('once')]
final class MutationTest extends FlowTestCase
{
    /** Huge and negative lengths, and the marker of a message. */
    private const TOKENS = ["\xff\xff\xff\x7f", "\xff\xff\xff\xff", "\0\0\0\x10", "\x7f", "\x01", "\0", "\x40"];

    public static function samples(): array
    {
        return [
            ['layouts.arrow'],
            ['layouts-lz4.feather'],
            ['layouts-zstd.arrows'],
            ['replaced.arrows'],
            ['polars.arrow'],
        ];
    }

    /** @dataProvider samples */
    #[DataProvider('samples')]
    public function test_a_damaged_file_is_read_or_refused_by_name(string $sample): void
    {
        self::requireExtension();
        $whole = file_get_contents(__DIR__ . "/samples/{$sample}");

        foreach (Mutations::of($whole, self::TOKENS) as $seed => $bytes) {
            // Bytes that come or go shift all after them, which the first check finds. These leave each in its place.
            if (($seed % 4) > 0) {
                [$dice, $bytes] = [new Dice($seed), $whole];

                for ($times = $dice->between(1, 3); $times > 0; $times--) {
                    $token = $dice->chance(50) ? $dice->pick(self::TOKENS) : chr($dice->between(0, 255));
                    $bytes = substr_replace($bytes, $token, $dice->between(0, strlen($whole) - 5), strlen($token));
                }
            }

            $this->file("seed-{$seed}.arrow", $bytes);
        }

        $lines = explode("\n", Confined::call([ReadingJob::class, 'read'], [$this->path('seed-*')], megabytes: 2048));

        self::assertSame([], preg_grep('/^seed-\d+\.arrow: (read|refused)$/', $lines, PREG_GREP_INVERT));
        self::assertSameSize(Mutations::seeds(), $lines);
    }
}
