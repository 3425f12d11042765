<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Flow\ETL\IO\Extractor;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\JSON\from_json;
use function Flow\ETL\Adapter\JSON\from_json_lines;

final class EndMarkTest extends FlowTestCase
{
    public static function endings(): array
    {
        return [
            'on a line of its own' => ["\r\n\x1A"],
            'after the last value' => ["\x1A"],
            'filling a block' => ["\r\n" . str_repeat("\x1A", 127)],
        ];
    }

    /** @dataProvider endings */
    #[DataProvider('endings')]
    public function test_a_final_ctrl_z_is_no_part_of_the_text(string $ending): void
    {
        foreach ([1, 20_000] as $count) {
            $rows = array_fill(0, $count, ['n' => 1, 'v' => 'a']);
            $csv = 'n,v' . str_repeat("\r\n1,a", $count) . $ending;
            $lines = implode("\r\n", array_map(json_encode(...), $rows)) . $ending;

            foreach ([
                from_csv($this->file('a.csv', $csv)),
                from_csv($this->file('a.csv.gz', gzencode($csv))),
                from_csv($this->file('wide.csv', mb_convert_encoding("\u{FEFF}{$csv}", 'UTF-16LE', 'UTF-8'))),
                from_json_lines($this->file('a.jsonl', $lines)),
                from_json($this->file('a.json', json_encode($rows) . $ending)),
            ] as $source) {
                self::assertSame($rows, self::rows($source));
            }
        }
    }

    public function test_any_other_ctrl_z_is_data(): void
    {
        $path = $this->file('a.csv', "v\n" . str_repeat("\x1A\x1A\n", 2000));

        foreach ([1, 2, 4096] as $readBytes) {
            $source = from_csv($path, characters_read_in_line: $readBytes);

            self::assertSame(array_fill(0, 2000, ['v' => "\x1A\x1A"]), self::rows($source));
        }
    }

    private static function rows(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }
}
