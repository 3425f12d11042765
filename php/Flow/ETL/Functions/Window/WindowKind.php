<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

/** @internal */
enum WindowKind: string
{
    case RowNumber = 'row_number';
    case Rank = 'rank';
    case DenseRank = 'dense_rank';
    case Count = 'count';
    case Sum = 'sum';
    case Average = 'average';
    case Min = 'min';
    case Max = 'max';
    case Lag = 'lag';
    case Lead = 'lead';
}
