<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Flow\ETL\Flow;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Parity\Dice;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\Mutations;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\ref;
use function Flow\Floe\DSL\from_floe;
use function Flow\Floe\DSL\to_floe;

/** The engine's reader and writer of Floe give what PHP's do. */
final class FloeTest extends NativeTestCase
{
    private const TOKENS = ["\0", "\1", "\xFF", "\0\0\0\0", "\xFF\xFF\xFF\x7F", "\xFF\xFF\xFF\xFF"];

    public function test_every_type_is_read_natively_but_for_names(): void
    {
        foreach (['every-type.floe', 'every-type-3.floe'] as $name) {
            $frame = static fn(Flow $flow) => $flow->read(from_floe(__DIR__ . "/../Floe/{$name}"))->drop(
                'enum',
                'zone',
            );

            Outcome::assertSameRows($frame, 16_384, $name);
            self::assertStringNotContainsString(
                'in PHP',
                $frame(self::native())->explain()->toString(Stage::execution),
            );
            self::assertSame([], $frame(self::native())->run(analyze: true)->declines());
        }
    }

    /** Version 2 has no checksums, so the damage reaches the decoder. */
    public function test_damaged_frames_give_the_rows_or_the_error_of_php(): void
    {
        $bytes = file_get_contents(__DIR__ . '/../Floe/every-type.floe');
        $end = 11 + unpack('V', $bytes, 7)[1];

        foreach (Mutations::of(substr($bytes, 0, $end), self::TOKENS) as $seed => $frame) {
            $path = $this->file('a.floe', str_pad(substr($frame, 0, $end), $end, "\0") . substr($bytes, $end));
            Outcome::assertSameRows(
                static fn(Flow $flow) => $flow->read(from_floe($path))->drop('enum', 'zone'),
                16_384,
                "Seed {$seed}",
            );
        }
    }

    public function test_offsets_and_limits_pass_over_damage_as_in_php(): void
    {
        $rows = array_map(static fn(int $id) => ['id' => $id], range(1, 75_000));
        self::native()
            ->read(from_array($rows))
            ->write(to_floe($this->path('in/1.floe')))
            ->run();
        $sound = file_get_contents($this->path('in/1.floe'));
        $frameBytes = 5 + unpack('V', $sound, 7)[1];

        for ($seed = 0; $seed < 20; $seed++) {
            $dice = new Dice($seed);
            $at = 6 + ($frameBytes * $dice->pick([0, 1, 15, 16, 17])) + $dice->pick([0, 2, 6, 99]);
            $this->file(
                'in/2.floe',
                $dice->chance(30) ? $sound : substr_replace($sound, chr(ord($sound[$at]) ^ 1), $at, 1),
            );
            $offset = $dice->pick([0, 75_000, 75_000]) + $dice->pick([0, 1, 4096, 5000, 65_535, 65_536, 74_999]);
            $limit = $dice->pick([1, 4096, 9000]);
            $frame = fn(Flow $flow) => $flow
                ->read(from_floe($this->path('in')))
                ->offset($offset)
                ->limit($limit);

            Outcome::assertSameRows($frame, $dice->pick([1, 16_384]), "Seed {$seed}");
        }
    }

    public function test_frames_end_where_those_of_php_do(): void
    {
        // So heavy that their weight ends the frames.
        $rows = array_map(
            static fn(int $row) => [
                'map' => ['7' => 1, str_repeat('k', $row % 50) => 2],
                'string' => str_repeat('x', $row % 999),
            ] + EveryType::rows()[$row % 4],
            range(0, 3999),
        );

        $job = function (Flow $flow) use ($rows): string {
            $flow
                ->read(from_array($rows, EveryType::schema()))
                ->filter(ref('string')->notEquals('x'))
                ->write(to_floe($this->path('a.floe'))->saveMode(overwrite()))
                ->run();

            return md5_file($this->path('a.floe'));
        };

        Outcome::assertSame($job, 333, 'The bytes differ');
        self::assertLessThan(3999, unpack('V', file_get_contents($this->path('a.floe')), 11)[1]);
    }
}
