<?php

declare(strict_types=1);

namespace Flow\Tests\Native;

use Closure;
use Flow\Tests\Parity\Dice;

/** Random numbers and dates as different countries write them, now and then with a slip. */
final readonly class SpelledCells
{
    private const DAYS = [
        'd.m.Y',
        'j. n. Y',
        'm/d/Y',
        'j-n-Y',
        'd/m/y',
        'Y/m/d',
        'Y-n-j',
        'Y.m.d',
        'Y-m-d',
        'Y-d-m',
        'Ymd',
        'Y年n月j日',
        'j M Y',
        'jS F, Y',
        'd-M-Y',
        'M j, Y',
        'D, d M Y',
    ];

    private const TIMES = [' H:i', ' G:i:s', '\TH:i:s.v', ', g:i A', ' h:i:sa', ' H:i T', '\TH:iO', ' H:i:s P', ' His'];

    private const SLIPS = [
        ...['0', '1', '9', '00', '13', ' ', '.', ',', '-', '+', '/', ':', 'e', 'E2', "\t"],
        "\u{A0}",
        '１',
        '',
    ];

    public function __construct(
        private Dice $dice,
    ) {}

    public function dateFormat(bool $hasTime): string
    {
        return $this->dice->pick(self::DAYS) . ($hasTime ? $this->dice->pick(self::TIMES) : '');
    }

    /** @return Closure(): string */
    public function dates(string $format): Closure
    {
        // In the first twelve days of a year, the order of day and month stays open.
        $days = $this->dice->pick([11, 400, 30_000]);

        return fn(): string => gmdate($format, $this->dice->between(0, $days * 86_400) - 315_619_200);
    }

    /** @return Closure(): string */
    public function numbers(string $point): Closure
    {
        $dice = $this->dice;
        $mark = $dice->pick([
            '',
            $point === '.' ? ',' : '.',
            $point === '.' ? ',' : '.',
            ' ',
            "'",
            "\u{A0}",
            "\u{202F}",
        ]);
        $groups = $dice->chance(10) ? '/\d(?=(?:\d\d)*\d{3}$)/' : '/\d(?=(?:\d{3})+$)/';
        $minus = $dice->pick(['-%s', '-%s', '(%s)', '%s-', "\u{2212}%s", '+%s', '%s']);
        [$most, $scales] = [$dice->pick([1, 3, 4, 7, 12, 17]), $dice->pick([[0], [2], [3], [0, 1, 3], [9]])];

        return static function () use ($dice, $point, $mark, $groups, $minus, $most, $scales): string {
            $whole = $dice->chance(5) ? 1990 : $dice->between(0, 10 ** $dice->between(0, $most));
            $scale = $dice->pick($scales);
            $fraction = $scale === 0 ? '' : sprintf("%s%0{$scale}d", $point, $dice->between(0, 10 ** $scale - 1));

            return sprintf(
                $dice->chance(30) ? $minus : '%s',
                preg_replace($groups, "\${0}{$mark}", "{$whole}") . $fraction,
            );
        };
    }

    /** @param array<string, Closure(): string> $columns */
    public function csv(array $columns, int $rows, int $slipPercent): string
    {
        $separator = $this->dice->pick([';', '|']);
        $text = implode($separator, array_keys($columns)) . "\n";

        for (; $rows > 0; $rows--) {
            $cells = array_map(fn(Closure $cell): string => $this->dice->chance($slipPercent)
                ? $this->slip($cell())
                : $cell(), $columns);
            $text .= implode($separator, $cells) . "\n";
        }

        return $text;
    }

    private function slip(string $cell): string
    {
        $dice = $this->dice;

        return (
            $dice->chance(15)
                ? $dice->pick([
                    '',
                    '-',
                    'n/a',
                    'NaN',
                    '-inf',
                    '2024-02-29',
                    '2024-02-29 10:30',
                    '1.5',
                    '192.168.100.200',
                ])
                : substr_replace(
                    $cell,
                    $dice->pick(self::SLIPS),
                    $dice->between(0, strlen($cell)),
                    $dice->between(0, 2),
                )
        );
    }
}
