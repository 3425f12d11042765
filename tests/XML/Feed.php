<?php

declare(strict_types=1);

namespace Flow\Tests\XML;

use Flow\Tests\Parity\Dice;

/** Random documents with rows at `feed/group/item`, in every spelling that XML has for them. */
final class Feed
{
    public const PATH = 'feed/group/item';

    private const TEXTS = [
        'id' => ['1', '27', '-3', ' 4 ', "\n  5\n", 'NA', '<![CDATA[6]]>', '&#55;'],
        'g:price' => ['1.5', '20', '0.25', ''],
        'day' => ['2024-02-29', '1999-12-31', '-'],
        'cost' => ['1,5', '1.200,25', '3'],
        'name' => [
            'plain',
            'żółw &amp; &lt;co&gt; &#x1F600;',
            ' <![CDATA[<item>]]]]><![CDATA[> & ]]> ',
            '<![CDATA[]]>',
            '<![CDATA[<p>1,5</p>]]>',
            "two\r\nlines\rhere ",
            'a<!-- <item> -->b<?pi ?>',
            ' ',
            "\r\n",
            '"a" > \'b\'',
        ],
    ];

    private const ODD = ['x', '1.25', '007', '&nbsp;', 'a & b', '&#0;', "\xFF", 'a <b>bold</b> one', '<new>1</new>'];

    /** @param int $oddness how many values in a thousand are unlike the others */
    public function __construct(
        private readonly Dice $dice,
        private readonly int $oddness,
    ) {}

    public function document(int $rows): string
    {
        $text = $this->dice->pick([
            '',
            "\u{FEFF}",
            "<?xml version='1.0'?>\r\n",
            "<!DOCTYPE feed SYSTEM 'a.dtd'><!-- <item> -->",
        ]);
        $text .= '<feed xmlns:g="urn:g"><title>T</title><group>';

        for ($row = 0; $row < $rows; $row++) {
            $text .=
                $this->item()
                . $this->dice->pick([
                    '',
                    "\n",
                    "\r\n  ",
                    "\n",
                    '<!-- <item><id>9</id></item> -->',
                    "</group>\n<other><item/></other><group/><group n='1'>",
                ]);
        }

        return $text . '</group></feed>' . $this->dice->pick(['', "\n", "\n<!-- end -->\n"]);
    }

    private function item(): string
    {
        $some = fn(int $most, callable $make): string => implode('', array_map($make, array_fill(
            0,
            $this->dice->between(0, $most),
            null,
        )));
        $fields = [
            ...array_map($this->leaf(...), array_keys(self::TEXTS)),
            $some(2, fn() => $this->leaf('tag', 'name')),
            "<size unit = 'cm'>{$this->text('g:price')}</size>",
            "<box>\n {$this->leaf('day')}\n <item>{$this->text('id')}</item></box>",
            '<list>' . $some(3, fn() => $this->leaf('element', 'id')) . '</list>',
            '<map>'
                . $some(
                    2,
                    fn() => "<element><key>{$this->dice->between(0, 300)}</key>{$this->leaf('value', 'day')}</element>",
                )
                . '</map>',
            $this->dice->pick(['<note>only text</note>', "<note lang='en'>a <b x='1'>bold</b>\r\n&amp; b </note>"]),
        ];
        $fields = array_filter($fields, fn() => $this->dice->chance(85));
        $attribute = $this->dice->pick(['', ' sku="a&quot;b"', " sku='a>\tb\r\n' xmlns:h='urn:h'", ' sku=""']);

        return (
            "<item{$attribute}>"
            . implode($this->dice->pick(['', "\n\t"]), $this->dice->chance(10) ? array_reverse($fields) : $fields)
            . '</item>'
        );
    }

    private function leaf(string $name, ?string $kind = null): string
    {
        return match (true) {
            $this->isOdd() => $this->dice->pick(["<{$name} a='1'>1</{$name}>", "<{$name}/><{$name}/>"]),
            $this->dice->chance(10) => $this->dice->pick([
                "<{$name}/>",
                "<{$name} xsi:nil='true' />",
                "<{$name}></{$name} >",
            ]),
            default => "<{$name}>{$this->text($kind ?? $name)}</{$name}>",
        };
    }

    private function text(string $kind): string
    {
        return $this->dice->pick($this->isOdd() ? self::ODD : self::TEXTS[$kind]);
    }

    private function isOdd(): bool
    {
        return $this->dice->between(0, 999) < $this->oddness;
    }
}
