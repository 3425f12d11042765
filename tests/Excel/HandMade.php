<?php

declare(strict_types=1);

namespace Flow\Tests\Excel;

/**
 * The least that makes a workbook. A cell of XLSX is null, a scalar, or a pair: `date`, `time` or `span` and a serial,
 * `error` and its text, `shared` and an index, `iso` and a date, or `formula` and its value or null.
 */
final class HandMade
{
    private const STYLES = ['date' => 1, 'time' => 2, 'span' => 3];

    /** @param array<string, array<int, list<mixed>>> $sheets the rows of each, by their index */
    public static function xlsx(array $sheets): array
    {
        [$parts, $names, $links] = [[], '', ''];

        foreach (array_keys($sheets) as $id => $name) {
            $names .= "<sheet name=\"{$name}\" sheetId=\"{$id}\" r:id=\"r{$id}\"/>";
            $links .= "<Relationship Id=\"r{$id}\" Type=\"x/relationships/worksheet\" Target=\"worksheets/{$id}.xml\"/>";
            $rows = array_map(
                static fn(int $index, array $cells): string => (
                    '<row r="' . ($index + 1) . '">' . implode('', array_map(self::cell(...), $cells)) . '</row>'
                ),
                array_keys($sheets[$name]),
                $sheets[$name],
            );
            $parts["xl/worksheets/{$id}.xml"] =
                '<worksheet><sheetData>' . implode('', $rows) . '</sheetData></worksheet>';
        }

        return $parts
        + [
            '_rels/.rels' => '<Relationships><Relationship Type="x/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>',
            'xl/workbook.xml' => "<workbook><sheets>{$names}</sheets></workbook>",
            'xl/_rels/workbook.xml.rels' => "<Relationships>{$links}</Relationships>",
            'xl/styles.xml' => '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="46"/></cellXfs></styleSheet>',
        ];
    }

    public static function ods(string $rows): array
    {
        return [
            'mimetype' => 'application/vnd.oasis.opendocument.spreadsheet',
            'content.xml' => "<office:spreadsheet><table:table table:name=\"Data\">{$rows}</table:table></office:spreadsheet>",
        ];
    }

    /** An XLS file with one sheet, whose records come after those that name it. */
    public static function xls(string $globals, string $cells): string
    {
        $begin = static fn(int $kind): string => self::record(0x0809, pack('vvx12', 0x0600, $kind));
        $sheet = self::record(0x0085, pack('VvCC', 20 + strlen($globals) + 16 + 4, 0, 4, 0) . 'Data');

        return self::compound(
            'Workbook',
            $begin(5) . $globals . $sheet . self::record(0x0A) . $begin(16) . $cells . self::record(0x0A),
        );
    }

    public static function record(int $kind, string $data = ''): string
    {
        return pack('vv', $kind, strlen($data)) . $data;
    }

    /** The container of the older Office files, with one stream. */
    public static function compound(string $name, string $stream): string
    {
        $sectors = max(8, intdiv(strlen($stream) + 511, 512));
        $tables = intdiv($sectors + 1, 127) + 1;
        [$free, $end] = [0xFFFF_FFFF, 0xFFFF_FFFE];
        $entry = static fn(string $name, int $kind, int $child, int $start, int $size): string => pack(
            'a64vCCVVVx36VP',
            mb_convert_encoding($name, 'UTF-16LE'),
            2 * (strlen($name) + 1),
            $kind,
            1,
            $free,
            $free,
            $child,
            $start,
            $size,
        );
        $chains = [...range(1, $sectors - 1), $end, $end, ...array_fill(0, $tables, 0xFFFF_FFFD)];

        return implode('', [
            "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1",
            pack('x16v5x10V8', 0x3E, 3, 0xFFFE, 9, 6, $tables, $sectors, 0, 4096, $end, 0, $end, 0),
            pack('V*', ...array_pad(range($sectors + 1, $sectors + $tables), 109, $free)),
            str_pad($stream, $sectors * 512, "\0"),
            $entry('Root Entry', 5, 1, $end, 0) . $entry($name, 2, $free, 0, $sectors * 512),
            str_repeat(pack('x68VVVx48', $free, $free, $free), 2),
            pack('V*', ...array_pad($chains, $tables * 128, $free)),
        ]);
    }

    private static function cell(mixed $cell): string
    {
        return match (is_array($cell) ? $cell[0] : get_debug_type($cell)) {
            'null' => '<c/>',
            'string' => '<c t="inlineStr"><is><t xml:space="preserve">' . htmlspecialchars($cell) . '</t></is></c>',
            'bool' => '<c t="b"><v>' . (int) $cell . '</v></c>',
            'int', 'float' => '<c><v>' . json_encode($cell) . '</v></c>',
            'error' => "<c t=\"e\"><v>{$cell[1]}</v></c>",
            'shared' => "<c t=\"s\"><v>{$cell[1]}</v></c>",
            'iso' => "<c t=\"d\"><v>{$cell[1]}</v></c>",
            'formula' => '<c' . (is_string($cell[1]) ? ' t="str"' : '') . "><f>A1</f><v>{$cell[1]}</v></c>",
            default => '<c s="' . self::STYLES[$cell[0]] . '"><v>' . json_encode($cell[1]) . '</v></c>',
        };
    }
}
