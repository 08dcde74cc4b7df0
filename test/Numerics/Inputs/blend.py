def Blend(first, second, share):
    return first + share * second
